// A small game, with a save and a reload in the middle.
//
//   Gate PLAY SAVE    writes SAVE, or goes on from it if it is there

using System;
using System.Collections.Generic;
using System.IO;
using System.Text;
using Pathema;

internal static class Gate
{
    private static int Main(string[] args)
    {
        if (args.Length != 2 || !File.Exists(args[0]))
        {
            Console.Error.WriteLine("give a play, and a file to save in");
            return 2;
        }
        Console.OutputEncoding = new UTF8Encoding(false);
        string text = File.ReadAllText(args[0]), save = args[1];
        using var play = Play.FromText(text);

        using (var first = new Mind(play, 7))
        {
            first.Spawn("Inês", "guard", "GATE");
            Run(first, 0, 2000);
            first.Make("Player", "insult", Value.Entity("Inês"));
            Run(first, 2000, 4000);
            if (!File.Exists(save)) File.WriteAllBytes(save, first.Save());
        }

        using var mind = Mind.Restore(play, File.ReadAllBytes(save));
        Run(mind, 4000, 5000);
        using var patch = Play.FromText(text.Replace("Mind your tongue!", "Move along!"));
        mind.Reload(patch);
        Run(mind, 5000, 7000);
        Console.WriteLine(FormattableString.Invariant($"cross {mind.Read("Inês", "cross").Number:F2}"));
        Console.Write(mind.WhyNot("Inês", "stand"));
        mind.Remove("Inês");
        Run(mind, 7000, 8000);

        return WrongNameThrows(mind) && StepsMakeNoGarbage(play) ? 0 : 1;
    }

    // Runs frames of 100 ms up to a time. Each action takes until the next whole second.
    private static void Run(Mind mind, ulong from, ulong to)
    {
        var running = new Stack<ulong>();
        for (ulong time = from; time < to; time += 100)
        {
            foreach (ref readonly Order order in mind.Step(time))
            {
                switch (order.Kind)
                {
                    case OrderKind.Direct:
                        Console.WriteLine($"{time} {order.Text}");
                        running.Push(order.Id);
                        break;
                    case OrderKind.Say: Console.WriteLine($"{time} {order.Who}: {order.Text}"); break;
                    case OrderKind.Enter: Console.WriteLine($"{time} enter {order.Who}"); break;
                    case OrderKind.Leave: Console.WriteLine($"{time} leave {order.Who}"); break;
                }
            }
            while (time % 1000 == 900 && running.Count > 0) mind.Done(running.Pop());
        }
    }

    private static bool WrongNameThrows(Mind mind)
    {
        try
        {
            mind.Press("no_such_sensor");
        }
        catch (PathemaException)
        {
            return true;
        }
        Console.Error.WriteLine("a wrong name did not throw");
        return false;
    }

    private static bool StepsMakeNoGarbage(Play play)
    {
        using var mind = new Mind(play, 7);
        mind.Spawn("Inês", "guard", "GATE");
        Steady(mind, 100); // The first calls load types and bind functions.
        long before = GC.GetAllocatedBytesForCurrentThread();
        int ended = Steady(mind, 1000);
        long garbage = GC.GetAllocatedBytesForCurrentThread() - before;
        if (garbage == 0 && ended >= 100) return true;
        Console.Error.WriteLine($"1,000 steps ended {ended} directives, and allocated {garbage} bytes");
        return false;
    }

    // Runs frames as a game would, with no strings made, and counts the directives that it ends.
    private static int Steady(Mind mind, int steps)
    {
        int ended = 0;
        for (int step = 0; step < steps; step++)
        {
            mind.Moved("Player", step % 5, 0, 1);
            if (step % 50 == 0) mind.Make("Player", "insult", Value.Entity("Inês"));
            foreach (ref readonly Order order in mind.Step(mind.Time + 100))
            {
                if (order.Kind != OrderKind.Direct || !order.WhoIs("Inês")) continue;
                if (order.VerbIs("stand") || (order.VerbIs("warn") && order.Objects[0].Is("Player")))
                {
                    mind.Done(order.Id);
                    ended++;
                }
            }
        }
        return ended;
    }
}
