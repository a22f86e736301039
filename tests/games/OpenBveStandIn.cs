// Hosts the plug-in as OpenBVE does, in a German locale, with a one-handle P4/B7 train.
// Each line of input is "play" or "pause". Each change of the handles is printed.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Threading;
using OpenBveApi.Interface;
using OpenBveApi.Runtime;
using Command = OpenBveApi.Interface.Translations.Command;

namespace OpenBve
{
    class Handle { internal int Driver; }
    class EmergencyHandle { internal bool Driver = true; }
    class Cab
    {
        internal Handle Power = new Handle(), Brake = new Handle(), Reverser = new Handle();
        internal EmergencyHandle EmergencyBrake = new EmergencyHandle();
        internal bool SingleHandle = true;
    }
    struct Door { internal double State; }
    class Car { internal double Length = 20.5; internal Door[] Doors = { new Door { State = 0 } }; }
    class Train
    {
        internal Cab Handles = new Cab();
        internal Car[] Cars = { new Car(), new Car() };
        internal double CurrentRouteLimit = 12.5, CurrentSectionLimit = double.PositiveInfinity;
        internal string TrainFolder = "C:\\Train\\E\"233";
    }

    static class TrainManager
    {
        internal static Train PlayerTrain = new Train();
        static volatile string mode = "menu";

        static void Obey(InputControl key)
        {
            var cab = PlayerTrain.Handles;
            if (key.Command == Command.ReverserAnyPostion) cab.Reverser.Driver = key.Option;
            else
            {
                cab.EmergencyBrake.Driver = key.Command == Command.BrakeEmergency;
                cab.Power.Driver = key.Command == Command.PowerAnyNotch ? key.Option : 0;
                cab.Brake.Driver = key.Command == Command.BrakeAnyNotch ? key.Option : 0;
            }
            Console.WriteLine("P{0} B{1}", cab.Power.Driver, cab.EmergencyBrake.Driver ? 8 : cab.Brake.Driver);
        }

        static void Main(string[] arguments)
        {
            CultureInfo.DefaultThreadCurrentCulture = Thread.CurrentThread.CurrentCulture = new CultureInfo("de-DE");
            IInputDevice plugin = new CabBridge.Plugin();
            plugin.Load(new OpenBveApi.FileSystem.FileSystem { SettingsFolder = arguments[0] });
            Console.WriteLine("loaded");
            var down = new HashSet<InputControl>();
            plugin.KeyDown += (_, pressed) => { if (plugin.Controls.Contains(pressed.Control)) down.Add(pressed.Control); };
            plugin.KeyUp += (_, released) => down.Remove(released.Control);
            plugin.SetMaxNotch(4, 7);
            new Thread(() => { while ((mode = Console.ReadLine()) != null) { } }).Start();
            var cab = PlayerTrain.Handles;
            for (int frame = 0; mode != null; frame++)
            {
                Thread.Sleep(5);
                if (mode != "play") continue;
                plugin.SetElapseData(new ElapseData
                {
                    Vehicle = new VehicleState { Speed = new Speed { KilometersPerHour = -11.23 }, Location = 322.5, BcPressure = 434479, BpPressure = 118353 },
                    Handles = new Handles { PowerNotch = cab.Power.Driver, BrakeNotch = cab.EmergencyBrake.Driver ? 8 : cab.Brake.Driver, Reverser = cab.Reverser.Driver },
                    TotalTime = new Time { Seconds = 36051.5 },
                    Stations = new List<Station>
                    {
                        new Station { StopPosition = 100 },
                        new Station { StopPosition = 900, StopMode = StationStopMode.AllPass },
                        new Station { Name = "駅\n", StopPosition = 3000 },
                    },
                });
                plugin.OnUpdateFrame();
                if (frame % 3 != 0) continue;  // keys are looked at only when a frame is drawn
                foreach (var key in down) Obey(key);
                down.Clear();
            }
            plugin.Unload();
        }
    }
}
