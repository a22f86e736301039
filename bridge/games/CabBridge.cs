// An input-device plug-in for OpenBVE 1.6 and later, which speaks cabbridge's open game protocol.
// `cabbridge plugin` prints the line that builds it. It keeps to C# 5, which is all that Windows' own compiler knows.

using System;
using System.Collections;
using System.Collections.Generic;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Reflection;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;
using System.Windows.Forms;
using OpenBveApi.Interface;
using OpenBveApi.Runtime;
using Command = OpenBveApi.Interface.Translations.Command;

[assembly: AssemblyTitle("CabBridge")]
[assembly: AssemblyFileVersion("1.0.0.0")]
[assembly: AssemblyCopyright("cabbridge, MIT licence")]

namespace CabBridge
{
    // The entry points that OpenBVE calls, always on OpenBVE's own thread.
    public class Plugin : IInputDevice
    {
        const int MaxNotches = 100;
        // OpenBVE looks at keys only when it draws, so a key is held until it has worked, or for this long.
        const long LongestPressMs = 300;
        const long ReportEveryMs = 30;
        const string UsualSettings =
            "# Where the plug-in listens. With 0.0.0.0, any computer on your network can watch and drive.\r\n" +
            "listen = 127.0.0.1:47210\r\n";

        // OpenBVE 1.6 misspells this command's name, so it is found by its prefix.
        static readonly Command Reverser = (Command)Enum.Parse(
            typeof(Command), Enum.GetNames(typeof(Command)).First(name => name.StartsWith("ReverserAnyPos")));

        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly Queue<InputControl> presses = new Queue<InputControl>();
        InputControl? held;
        long heldSinceMs, reportedMs;
        Levers followed;
        int powerNotches = 1, brakeNotches = 1;
        string settingsFile;
        Server server;

        public event EventHandler<InputEventArgs> KeyDown;
        public event EventHandler<InputEventArgs> KeyUp;
        public InputControl[] Controls { get; private set; }

        static InputControl Key(Command command, int option)
        {
            return new InputControl { Command = command, Option = option };
        }

        public bool Load(OpenBveApi.FileSystem.FileSystem fileSystem)
        {
            var notches = Enumerable.Range(0, MaxNotches + 1);
            Controls = notches.Select(notch => Key(Command.PowerAnyNotch, notch))
                .Concat(notches.Select(notch => Key(Command.BrakeAnyNotch, notch)))
                .Concat(Enumerable.Range(-1, 3).Select(position => Key(Reverser, position)))
                .Concat(new[] { Key(Command.BrakeEmergency, 0) })
                .ToArray();
            settingsFile = Path.Combine(fileSystem.SettingsFolder, "CabBridge.cfg");
            try
            {
                if (!File.Exists(settingsFile)) File.WriteAllText(settingsFile, UsualSettings);
                var listen = Regex.Match(File.ReadAllText(settingsFile), @"(?im)^\s*listen\s*=\s*([0-9.]+):([0-9]+)\s*$");
                if (!listen.Success) throw new FormatException("Write a line such as listen = 127.0.0.1:47210.");
                server = new Server(new IPEndPoint(IPAddress.Parse(listen.Groups[1].Value), int.Parse(listen.Groups[2].Value)));
                return true;
            }
            catch (Exception error)
            {
                MessageBox.Show("CabBridge cannot listen as " + settingsFile + " says.\n" + error.Message, "CabBridge");
                return false;
            }
        }

        public void Unload()
        {
            if (server != null) server.Close();
            server = null;
        }

        public void Config(IWin32Window owner)
        {
            MessageBox.Show(owner, "To let another computer in, edit " + settingsFile + " and restart OpenBVE.", "CabBridge");
        }

        public void SetMaxNotch(int powerNotch, int brakeNotch)
        {
            powerNotches = Math.Max(1, Math.Min(powerNotch, MaxNotches));
            brakeNotches = Math.Max(1, Math.Min(brakeNotch, MaxNotches));
            followed = null;
        }

        // An automatic air brake has no notches: its positions are release, lap and service.
        int ServiceNotches { get { return Game.HasAirBrakeHandle ? 2 : brakeNotches; } }

        public void SetElapseData(ElapseData data)
        {
            if (server == null || clock.ElapsedMilliseconds - reportedMs < ReportEveryMs) return;
            reportedMs = clock.ElapsedMilliseconds;
            server.Publish(Report.Of(data, powerNotches, ServiceNotches));
        }

        public void OnUpdateFrame()
        {
            if (server == null || KeyDown == null) return;
            var wanted = server.Wanted;
            bool changed = wanted != null && !wanted.Equals(followed);
            if (changed) Plan(wanted);
            followed = wanted;
            if (held.HasValue)
            {
                if (!changed && !HasWorked(held.Value) && clock.ElapsedMilliseconds - heldSinceMs < LongestPressMs) return;
                KeyUp(this, new InputEventArgs(held.Value));
                held = null;
            }
            while (presses.Count > 0 && !held.HasValue)
            {
                var key = presses.Dequeue();
                if (HasWorked(key)) continue;
                held = key;
                heldSinceMs = clock.ElapsedMilliseconds;
                KeyDown(this, new InputEventArgs(key));
            }
        }

        // Queues the key presses. Called only when cabbridge's handles change, so the game's own keys work in
        // between.
        void Plan(Levers wanted)
        {
            bool reverserIsDue = followed == null || !Equals(followed.From, wanted.From) || followed.Reverser != wanted.Reverser
                || presses.Any(key => key.Command == Reverser) || (held.HasValue && held.Value.Command == Reverser)
                || Game.Driver("Reverser") == 0;  // on some trains, emergency moves the reverser to neutral
            presses.Clear();
            presses.Enqueue(wanted.Emergency
                ? Key(Command.BrakeEmergency, 0)
                : Key(Command.BrakeAnyNotch, Math.Min(wanted.Brake, ServiceNotches)));
            if (reverserIsDue && !wanted.Emergency) presses.Enqueue(Key(Reverser, wanted.Reverser));
            // With one handle, any power command would release the brake, even a command for off.
            if (!(Game.HasOneHandle && (wanted.Emergency || wanted.Brake > 0)))
                presses.Enqueue(Key(Command.PowerAnyNotch, Math.Max(0, Math.Min(wanted.Power, powerNotches))));
        }

        static bool HasWorked(InputControl key)
        {
            bool inEmergency = Game.Driver("EmergencyBrake") == 1;
            if (key.Command == Command.BrakeEmergency) return inEmergency;
            if (key.Command == Command.BrakeAnyNotch) return !inEmergency && Game.Driver("Brake") == key.Option;
            return Game.Driver(key.Command == Command.PowerAnyNotch ? "Power" : "Reverser") == key.Option;
        }
    }

    // The handles as cabbridge wants them.
    class Levers
    {
        public int Power, Brake, Reverser;
        public bool Emergency;
        public EndPoint From;  // a new run of cabbridge sets the handles, even to where the last run left them

        // Returns null if the message has no handles, as when cabbridge only watches.
        public static Levers Parse(string json)
        {
            var values = new[] { "power", "brake", "reverser" }
                .Select(name => Regex.Match(json, "\"" + name + "\"\\s*:\\s*(-?[0-9]{1,3})\\b")).ToArray();
            if (!values.All(value => value.Success)) return null;
            var numbers = values.Select(value => int.Parse(value.Groups[1].Value, CultureInfo.InvariantCulture)).ToArray();
            return new Levers
            {
                Power = numbers[0],
                Brake = Math.Max(numbers[1], 0),
                Reverser = Math.Sign(numbers[2]),
                Emergency = Regex.IsMatch(json, "\"emergency\"\\s*:\\s*true"),
            };
        }

        public bool Equals(Levers other)
        {
            return other != null && Power == other.Power && Brake == other.Brake
                && Reverser == other.Reverser && Emergency == other.Emergency && Equals(From, other.From);
        }
    }

    // The UDP server. It has a thread of its own, because OpenBVE makes no calls while it is paused.
    class Server
    {
        const long PausedAfterMs = 500, ForgetAfterMs = 1000, AnswerEveryMs = 40;
        const int MaxListeners = 8;

        readonly Socket socket = new Socket(AddressFamily.InterNetwork, SocketType.Dgram, ProtocolType.Udp);
        readonly Stopwatch clock = Stopwatch.StartNew();
        readonly Dictionary<EndPoint, long> heardMs = new Dictionary<EndPoint, long>();
        readonly object gate = new object();
        string report;
        long publishedMs, answeredMs, drivenMs;
        volatile bool closed;
        public volatile Levers Wanted;

        public Server(IPEndPoint address)
        {
            socket.Bind(address);
            new Thread(Serve) { IsBackground = true }.Start();
        }

        public void Publish(string fields)
        {
            lock (gate)
            {
                report = fields;
                publishedMs = clock.ElapsedMilliseconds;
            }
        }

        public void Close()
        {
            closed = true;
            socket.Close();
        }

        void Serve()
        {
            var buffer = new byte[1024];
            while (!closed)
            {
                try
                {
                    // If whoever was driving falls silent, the train must not run on.
                    if (Wanted != null && !Wanted.Emergency && clock.ElapsedMilliseconds - drivenMs > ForgetAfterMs)
                        Wanted = new Levers { Emergency = true, Reverser = Wanted.Reverser };
                    if (clock.ElapsedMilliseconds - answeredMs >= AnswerEveryMs) Answer();
                    if (socket.Poll(10000, SelectMode.SelectRead)) Receive(buffer);
                }
                catch (SocketException) { }  // Windows reports here that an earlier answer found nobody
                catch (ObjectDisposedException) { }
            }
        }

        void Receive(byte[] buffer)
        {
            EndPoint sender = new IPEndPoint(IPAddress.Any, 0);
            string json = Encoding.UTF8.GetString(buffer, 0, socket.ReceiveFrom(buffer, ref sender));
            if (!json.Contains("\"handles\"")) return;
            if (heardMs.ContainsKey(sender) || heardMs.Count < MaxListeners) heardMs[sender] = clock.ElapsedMilliseconds;
            var levers = Levers.Parse(json);
            if (levers == null) return;
            drivenMs = clock.ElapsedMilliseconds;
            levers.From = sender;
            Wanted = levers;
        }

        void Answer()
        {
            long nowMs = answeredMs = clock.ElapsedMilliseconds;
            string fields;
            lock (gate)
                fields = report == null ? "\"train\":null" : report + (nowMs - publishedMs > PausedAfterMs ? ",\"paused\":true" : "");
            foreach (var listener in heardMs.Keys.ToArray())
            {
                if (nowMs - heardMs[listener] > ForgetAfterMs) heardMs.Remove(listener);
                else socket.SendTo(Encoding.UTF8.GetBytes("{" + fields + "}"), listener);
            }
        }
    }

    // Reads by reflection what the plug-in interface lacks. A member that a release has renamed reads as
    // null.
    static class Game
    {
        const BindingFlags Any = BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.Instance | BindingFlags.Static;

        static readonly FieldInfo PlayerTrain = AppDomain.CurrentDomain.GetAssemblies()
            .SelectMany(each => new[] { each.GetType("TrainManager.TrainManagerBase"), each.GetType("OpenBve.TrainManager") })
            .Where(type => type != null).Select(type => type.GetField("PlayerTrain", Any)).FirstOrDefault(field => field != null);

        public static object Train { get { return PlayerTrain == null ? null : PlayerTrain.GetValue(null); } }

        public static object Get(object from, params string[] names)
        {
            foreach (string name in names)
            {
                if (from == null) return null;
                var field = from.GetType().GetField(name, Any);
                var property = from.GetType().GetProperties(Any).FirstOrDefault(each => each.Name == name);
                from = field != null ? field.GetValue(from) : property != null ? property.GetValue(from, null) : null;
            }
            return from;
        }

        public static double? Number(object from, params string[] names)
        {
            var value = Get(from, names) as IConvertible;
            return value == null ? (double?)null : value.ToDouble(CultureInfo.InvariantCulture);
        }

        public static object[] List(object from, string name)
        {
            var items = Get(from, name) as IEnumerable;
            return items == null ? new object[0] : items.Cast<object>().ToArray();
        }

        // Where the driver has a handle. A safety system may be applying something else.
        public static double? Driver(string handle) { return Number(Train, "Handles", handle, "Driver"); }

        public static bool HasOneHandle
        {
            get { return Number(Train, "Handles", "SingleHandle") == 1 || "" + Get(Train, "Handles", "HandleType") == "SingleHandle"; }
        }

        public static bool HasAirBrakeHandle
        {
            get { return ("" + Get(Train, "Handles", "Brake")).EndsWith("AirBrakeHandle"); }
        }
    }

    // The train's state as the fields of a JSON object.
    static class Report
    {
        const int DoorsClosed = 1, Emergency = 2, AtsBrake = 8, AllLamps = 511;
        const double OverrunM = 30;  // a stop stays the next one until the train is this far past it

        static string Json(double? value)
        {
            bool known = value.HasValue && Math.Abs(value.Value) < 1e7;
            return known ? value.Value.ToString("0.###", CultureInfo.InvariantCulture) : "null";
        }

        static string Json(string text)
        {
            var plain = (text ?? "").Take(80).Select(each => each < ' ' || each == '"' || each == '\\' ? "\\u" + ((int)each).ToString("x4") : each.ToString());
            return "\"" + string.Concat(plain) + "\"";
        }

        static string Fields(params string[] namesAndValues)
        {
            return string.Join(",", Enumerable.Range(0, namesAndValues.Length / 2)
                .Select(index => "\"" + namesAndValues[2 * index] + "\":" + namesAndValues[2 * index + 1]));
        }

        static bool Stops(Station station)
        {
            return !station.StopMode.ToString().EndsWith("Pass");
        }

        static string Call(Station station)
        {
            return "{" + Fields(
                "name", Json(station.Name),
                "position_m", Json(station.StopPosition),
                "stops", Stops(station) ? "true" : "false",
                "arrive_s", Json(station.ArrivalTime < 0 ? (double?)null : station.ArrivalTime),
                "depart_s", Json(station.DepartureTime < 0 ? (double?)null : station.DepartureTime)) + "}";
        }

        public static string Of(ElapseData data, int powerNotches, int serviceNotches)
        {
            object train = Game.Train;
            var vehicle = data.Vehicle;
            var cars = Game.List(train, "Cars");
            var doors = cars.SelectMany(car => Game.List(car, "Doors")).Select(door => Game.Number(door, "State")).ToArray();

            // The plug-in interface gives the handles after the safety system, and counts a holding brake as a notch.
            bool holdingBrake = Game.Number(train, "Handles", "HasHoldBrake") == 1 && !Game.HasAirBrakeHandle;
            int brake = Math.Min(Math.Max(data.Handles.BrakeNotch - (holdingBrake ? 1 : 0), 0), serviceNotches + 1);
            double? driversEmergency = Game.Driver("EmergencyBrake");
            bool inEmergency = brake > serviceNotches;
            int lamps = (doors.All(state => state == 0) ? DoorsClosed : 0) | (inEmergency ? Emergency : 0)
                | (inEmergency && driversEmergency == 0 ? AtsBrake : 0);
            int knownLamps = Emergency | (doors.Any(state => state.HasValue) ? DoorsClosed : 0) | (driversEmergency.HasValue ? AtsBrake : 0);

            double? limit = new[] { Game.Number(train, "CurrentRouteLimit"), Game.Number(train, "CurrentSectionLimit") }.Min();
            double? departed = "" + Game.Get(train, "StationState") == "Completed" ? Game.Number(train, "Station") : null;
            var ahead = (data.Stations ?? new List<Station>())
                .Where((station, index) => index != departed && station.StopPosition >= Math.Max(vehicle.Location - OverrunM, 0)).ToArray();
            var stop = ahead.FirstOrDefault(Stops);

            return Fields(
                "train", "{" + Fields(
                    "name", Json(("" + Game.Get(train, "TrainFolder")).TrimEnd('/', '\\').Split('/', '\\').Last()),
                    "cars", Json(cars.Length),
                    "length_m", Json(cars.Sum(car => Game.Number(car, "Length"))),
                    "notches", "{" + Fields("power", Json(powerNotches), "brake", Json(serviceNotches)) + "}") + "}",
                "clock_s", Json(data.TotalTime.Seconds),
                "position_m", Json(vehicle.Location),
                "speed_kmh", Json(vehicle.Speed.KilometersPerHour),
                "power", Json(Math.Min(data.Handles.PowerNotch, powerNotches)),
                "brake", Json(brake),
                "reverser", Json(data.Handles.Reverser),
                "limit_kmh", Json(limit * 3.6),
                "stop_m", Json(stop == null ? (double?)null : stop.StopPosition - vehicle.Location),
                "stop_name", Json(stop == null ? "" : stop.Name),
                "cylinder_kpa", Json(vehicle.BcPressure / 1000),
                "pipe_kpa", Json(vehicle.BpPressure / 1000),
                "reservoir_kpa", Json(vehicle.MrPressure / 1000),
                "lamps", Json(lamps & knownLamps),
                "unknown_lamps", Json(AllLamps & ~knownLamps),
                "timetable", "[" + string.Join(",", ahead.Take(4).Select(Call)) + "]");
        }
    }
}
