#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Pathema
{
    /// <summary>What an order asks. A later release may add more, which a game should skip.</summary>
    public enum OrderKind : uint
    {
        /// <summary>Who starts the action Verb. End it with Mind.Done or Mind.Failed.</summary>
        Direct,
        /// <summary>The directive Id stops.</summary>
        Cancel,
        /// <summary>Who has been spawned in the area Place.</summary>
        Enter,
        /// <summary>Who has gone.</summary>
        Leave,
        /// <summary>Who is now in Place, an area or a holder.</summary>
        Put,
        /// <summary>Who says Text.</summary>
        Say,
        /// <summary>The player Who may choose among Names.</summary>
        Offer,
        /// <summary>Text is the caption of what Who was made to do.</summary>
        Caption,
    }

    /// <summary>Something that the game is to do. It points at native memory, and lasts until the next step.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly unsafe struct Order
    {
        // The fields of PathemaOrder, in its order. Only the native library writes them.
#pragma warning disable CS0649
        private readonly OrderKind kind;
        private readonly ulong id, takes;
        private readonly LentText who, verb, text, place, caption, called, lineId, voice;
        private readonly LentValue* objects;
        private readonly nuint objectCount;
        private readonly LentText* optionNames;
        private readonly LentValue* options;
        private readonly nuint optionCount;
        private readonly LentText* names;
        private readonly nuint nameCount;
        private readonly float* at;
        private readonly byte character, barred, underWay;
#pragma warning restore CS0649

        /// <summary>What it asks. What does not apply to its kind is 0, null or empty.</summary>
        public OrderKind Kind => kind;

        /// <summary>A directive's id.</summary>
        public ulong Id => id;

        /// <summary>The milliseconds that a directive or a line takes.</summary>
        public ulong Takes => takes;

        /// <summary>Whom it is about, as a new string.</summary>
        public string? Who => who.OrNull();

        /// <summary>A directive's action, as a new string.</summary>
        public string? Verb => verb.OrNull();

        /// <summary>A whole directive, a line or a caption, as a new string.</summary>
        public string? Text => text.OrNull();

        /// <summary>Where a directive goes to, or where an entity enters or is put, as a new string.</summary>
        public string? Place => place.OrNull();

        /// <summary>A directive's caption, as a new string.</summary>
        public string? Caption => caption.OrNull();

        /// <summary>What the speaker of a line is called, as a new string.</summary>
        public string? Called => called.OrNull();

        /// <summary>A line's id, as a new string.</summary>
        public string? LineId => lineId.OrNull();

        /// <summary>The file of a line's recording, as a new string.</summary>
        public string? Voice => voice.OrNull();

        /// <summary>A directive's objects.</summary>
        public ReadOnlySpan<LentValue> Objects => new ReadOnlySpan<LentValue>(objects, (int)objectCount);

        /// <summary>The names of a directive's options.</summary>
        public ReadOnlySpan<LentText> OptionNames => new ReadOnlySpan<LentText>(optionNames, (int)optionCount);

        /// <summary>A directive's options, in the order of their names.</summary>
        public ReadOnlySpan<LentValue> Options => new ReadOnlySpan<LentValue>(options, (int)optionCount);

        /// <summary>A player's choices, or the areas that a directive goes through.</summary>
        public ReadOnlySpan<LentText> Names => new ReadOnlySpan<LentText>(names, (int)nameCount);

        /// <summary>Where an entity enters, if the play or the game said.</summary>
        public (float X, float Y, float Z)? At => at == null ? null : (at[0], at[1], at[2]);

        /// <summary>Whether an entity that enters is a character.</summary>
        public bool Character => character != 0;

        /// <summary>Whether the actor is only to go to Place, and not to do the action.</summary>
        public bool Barred => barred != 0;

        /// <summary>Whether the action began while no one was watching.</summary>
        public bool UnderWay => underWay != 0;

        /// <summary>Whether Who is this name. It makes no garbage.</summary>
        public bool WhoIs(string name) => who.Is(name);

        /// <summary>Whether Verb is this name. It makes no garbage.</summary>
        public bool VerbIs(string name) => verb.Is(name);

        /// <summary>Whether Place is this name. It makes no garbage.</summary>
        public bool PlaceIs(string name) => place.Is(name);
    }
}
