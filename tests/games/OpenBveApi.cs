// The part of OpenBVE's plug-in interface that CabBridge.cs uses: names and types only.
using System;
using System.Collections.Generic;

namespace OpenBveApi.FileSystem { public class FileSystem { public string SettingsFolder; } }

namespace OpenBveApi.Runtime
{
    public class Speed { public double KilometersPerHour; }
    public class Time { public double Seconds; }
    public class Handles { public int PowerNotch, BrakeNotch, Reverser; }
    public class VehicleState { public Speed Speed; public double Location, BcPressure, BpPressure, MrPressure; }
    public enum StationStopMode { AllStop, AllPass }
    public class Station { public string Name; public double ArrivalTime, DepartureTime, StopPosition; public StationStopMode StopMode; }
    public class ElapseData { public VehicleState Vehicle; public Handles Handles; public Time TotalTime; public List<Station> Stations; }
}

namespace OpenBveApi.Interface
{
    public static class Translations { public enum Command { PowerAnyNotch, BrakeAnyNotch, BrakeEmergency, ReverserAnyPostion } }
    public struct InputControl { public Translations.Command Command; public int Option; }

    public class InputEventArgs : EventArgs
    {
        public readonly InputControl Control;
        public InputEventArgs(InputControl control) { Control = control; }
    }

    public interface IInputDevice
    {
        event EventHandler<InputEventArgs> KeyDown, KeyUp;
        InputControl[] Controls { get; }
        bool Load(FileSystem.FileSystem fileSystem);
        void Unload();
        void Config(System.Windows.Forms.IWin32Window owner);
        void SetMaxNotch(int powerNotch, int brakeNotch);
        void SetElapseData(Runtime.ElapseData data);
        void OnUpdateFrame();
    }
}
