// The game of `python3 -m benches.game`, in C#. Its arguments and its output are those of game.py.

using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using Pathema;

using var play = Play.Load(args[0]);
using var mind = new Mind(play);
mind.SetBudget(uint.Parse(args[2]), "Player");
Handle[] who = Enumerable.Range(1, int.Parse(args[1])).Select(it => mind.Handle($"guest_{it}")).ToArray();
float[] points = who.SelectMany((_, it) => new float[] { it, 0, 0 }).ToArray();
var running = new Queue<(ulong End, ulong Id)>();
for (ulong frame = 0; frame < 3600; frame++)
{
    long start = Stopwatch.GetTimestamp();
    ulong time = frame * 1000 / 60;
    while (running.Count > 0 && running.Peek().End <= time) mind.Done(running.Dequeue().Id);
    mind.MovedAll(who, points);
    if (frame % 60 == 30) mind.Make("Player", "insult", Value.Entity("guest_1"));
    int before = running.Count;
    foreach (ref readonly Order order in mind.Step(time))
    {
        if (order.Kind == OrderKind.Direct) running.Enqueue((time + order.Takes, order.Id));
    }
    Print(start, running.Count - before);
}
long saving = Stopwatch.GetTimestamp();
mind.Save();
Print(saving, 0);

static void Print(long start, int directives) =>
    Console.WriteLine($"{(Stopwatch.GetTimestamp() - start) * (1e9 / Stopwatch.Frequency):F0} {directives}");
