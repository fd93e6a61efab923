#nullable enable
using System;
using System.Runtime.InteropServices;
using static Pathema.Native;
using static Pathema.PathemaException;

namespace Pathema
{
    /// <summary>Stands for a name in the mind that gave it.</summary>
    public enum Handle : uint { }

    /// <summary>The minds of all a play's characters. One thread at a time may use it.</summary>
    public sealed unsafe class Mind : IDisposable
    {
        private readonly MindHandle handle;

        /// <summary>Opens a play at time 0.</summary>
        public Mind(Play play, ulong seed = 0)
        {
            Check(pathema_mind_new(play.Handle, seed, out IntPtr mind));
            handle = new MindHandle(mind);
        }

        private Mind(IntPtr mind) => handle = new MindHandle(mind);

        /// <summary>The time of the last step, in milliseconds.</summary>
        public ulong Time => pathema_mind_time(handle);

        /// <summary>Goes on from a save, even under a play that has been edited.</summary>
        public static Mind Restore(Play play, ReadOnlySpan<byte> data)
        {
            fixed (byte* first = data)
            {
                Check(pathema_mind_restore(play.Handle, first, (nuint)data.Length, out IntPtr mind));
                return new Mind(mind);
            }
        }

        /// <summary>Moves on to a time in milliseconds, and gives the orders. They last until the next step.</summary>
        public ReadOnlySpan<Order> Step(ulong time)
        {
            Check(pathema_mind_step(handle, time, out Order* orders, out nuint count));
            return new ReadOnlySpan<Order>(orders, (int)count);
        }

        /// <summary>What went wrong in the last step, a line or more for each. It is empty if nothing did.</summary>
        public string Errors()
        {
            Check(pathema_mind_errors(handle, out byte* errors));
            return Copy(errors);
        }

        /// <summary>Its whole state.</summary>
        public byte[] Save()
        {
            Check(pathema_mind_save(handle, out byte* data));
            byte[] copy = new LentText(data).Bytes.ToArray();
            GC.KeepAlive(handle);
            return copy;
        }

        /// <summary>Goes on with another play, keeping all that the two share by name.</summary>
        public void Reload(Play play) => Check(pathema_mind_reload(handle, play.Handle));

        /// <summary>What the play had no place for at the last restore or reload, a line for each.</summary>
        public string Dropped()
        {
            Check(pathema_mind_dropped(handle, out byte* dropped));
            return Copy(dropped);
        }

        /// <summary>A directive has been carried out.</summary>
        public void Done(ulong directive) => Check(pathema_mind_done(handle, directive));

        /// <summary>A directive could not be carried out.</summary>
        public void Failed(ulong directive, string reason)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_failed(handle, directive, args.Text(reason)));
        }

        /// <summary>An entity is now at a point, in metres with y up.</summary>
        public void Moved(string who, float x, float y, float z)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_moved(handle, args.Text(who), x, y, z));
        }

        /// <summary>Stands for the name of an entity, or of a feature, an attribute or a need, in this mind.</summary>
        public Handle Handle(string name)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_handle(handle, args.Text(name), out Handle given));
            return given;
        }

        /// <summary>Some entities are now at some points. There are three numbers for each.</summary>
        public void MovedAll(ReadOnlySpan<Handle> who, ReadOnlySpan<float> points)
        {
            if (points.Length != 3L * who.Length) throw new ArgumentException("each needs three numbers");
            fixed (Handle* first = who)
            fixed (float* numbers = points)
                Check(pathema_mind_moved_all(handle, first, numbers, (nuint)who.Length));
        }

        /// <summary>A feature, an attribute or a need, by handles.</summary>
        public Value Read(Handle who, Handle name)
        {
            Check(pathema_mind_read_by_handle(handle, (uint)who, (uint)name, out LentValue value));
            Value copy = value.ToValue();
            GC.KeepAlive(handle);
            return copy;
        }

        /// <summary>Adds an area at once, with the traits of one that the play declares.</summary>
        public void AddArea(string name, string like, float x = 0, float y = 0, float z = 0)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_add_area(handle, args.Text(name), args.Text(like), x, y, z));
        }

        /// <summary>Adds a two-way path between two areas at once, or removes one.</summary>
        public void SetPath(string from, string to, bool open)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_set_path(handle, args.Text(from), args.Text(to), open));
        }

        /// <summary>Has those over some metres from the focus think once in some milliseconds at most.</summary>
        public void Throttle(string focus, float beyond, ulong every)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_throttle(handle, args.Text(focus), beyond, every));
        }

        /// <summary>An entity has come into an area by itself.</summary>
        public void Crossed(string who, string area)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_crossed(handle, args.Text(who), args.Text(area)));
        }

        /// <summary>A character that has <c>sight</c> has gained sight of some, and lost sight of others.</summary>
        public void Saw(string who, ReadOnlySpan<string> gained, ReadOnlySpan<string> lost = default)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_saw(
                handle, args.Text(who), args.Texts(gained), (nuint)gained.Length,
                args.Texts(lost), (nuint)lost.Length));
        }

        /// <summary>Brings on one of a cast, under a name of the game's own.</summary>
        public void Spawn(string who, string kind, string into)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_spawn(handle, args.Text(who), args.Text(kind), args.Text(into)));
        }

        /// <summary>Takes an entity away, or an area that was added, with all that is in it.</summary>
        public void Remove(string who)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_remove(handle, args.Text(who)));
        }

        /// <summary>Lets at most so many characters think in a step, or all if it is 0. Focus may be null.</summary>
        public void SetBudget(uint cycles, string? focus = null)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_set_budget(handle, cycles, args.Text(focus)));
        }

        /// <summary>Fires a sensor.</summary>
        public void Press(string sensor)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_press(handle, args.Text(sensor)));
        }

        /// <summary>Someone, such as the player, has just done an action.</summary>
        public void Make(string who, string verb, ReadOnlySpan<Value> objects = default)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_make(
                handle, args.Text(who), args.Text(verb), args.Values(objects), (nuint)objects.Length));
        }

        /// <summary>Someone, such as the player, has just done an action that has one object.</summary>
        public void Make(string who, string verb, Value only) =>
            Make(who, verb, MemoryMarshal.CreateReadOnlySpan(ref only, 1));

        /// <summary>A player takes one of its choices.</summary>
        public void Choose(string who, string choice)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_choose(handle, args.Text(who), args.Text(choice)));
        }

        /// <summary>Gives lines, choices and captions in another of the play's languages.</summary>
        public void SetLocale(string locale)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_set_locale(handle, args.Text(locale)));
        }

        /// <summary>Puts an entity in an area, or in the keeping of another.</summary>
        public void Put(string who, string into)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_put(handle, args.Text(who), args.Text(into)));
        }

        /// <summary>Sets an attribute or a need.</summary>
        public void Set(string who, string attribute, Value value)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            LentValue lent = args.Lend(value);
            Check(pathema_mind_set(handle, args.Text(who), args.Text(attribute), &lent));
        }

        /// <summary>Says all that the player is looking at, which wakes dormant areas and houses.</summary>
        public void Watch(ReadOnlySpan<string> names)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_watch(handle, args.Texts(names), (nuint)names.Length));
        }

        /// <summary>A feature, an attribute or a need, or an entity's <c>area</c> or <c>holder</c>.</summary>
        public Value Read(string who, string name)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_read(handle, args.Text(who), args.Text(name), out LentValue value));
            Value copy = value.ToValue();
            GC.KeepAlive(handle);
            return copy;
        }

        /// <summary>A character's emotions, mood, values, goals, opinions, facts and episodes, as JSON.</summary>
        public string InspectJson(string who)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_inspect(handle, args.Text(who), out byte* json));
            return Copy(json);
        }

        /// <summary>Keeps the causes of what these characters feel and do from now on, and no others'.</summary>
        public void Explain(ReadOnlySpan<string> names)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_explain(handle, args.Texts(names), (nuint)names.Length));
        }

        /// <summary>Why a character is doing what it is, for a person to read.</summary>
        public string Why(string who) => Reasons(who, null, false);

        /// <summary>Why a character is doing what it is, as JSON.</summary>
        public string WhyJson(string who) => Reasons(who, null, true);

        /// <summary>Why a character is not doing an action, for a person to read.</summary>
        public string WhyNot(string who, string verb) =>
            Reasons(who, verb ?? throw new ArgumentNullException(nameof(verb)), false);

        /// <summary>Why a character is not doing an action, as JSON.</summary>
        public string WhyNotJson(string who, string verb) =>
            Reasons(who, verb ?? throw new ArgumentNullException(nameof(verb)), true);

        /// <summary>Frees the mind, and with it the orders of its last step.</summary>
        public void Dispose() => handle.Dispose();

        private string Reasons(string who, string? verb, bool asJson)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_mind_why(handle, args.Text(who), args.Text(verb), asJson, out byte* answer));
            return Copy(answer);
        }

        // An answer lies in the mind's memory, so the finalizer must wait until it has been copied.
        private string Copy(byte* answer)
        {
            string copy = new LentText(answer).ToString();
            GC.KeepAlive(handle);
            return copy;
        }
    }
}
