#nullable enable
using System.Globalization;
using System.Runtime.InteropServices;

namespace Pathema
{
    /// <summary>What a value is.</summary>
    public enum ValueKind : uint
    {
        /// <summary>No value.</summary>
        None,
        /// <summary>True or false.</summary>
        Truth,
        /// <summary>A number.</summary>
        Number,
        /// <summary>A text.</summary>
        Text,
        /// <summary>An entity, by its name.</summary>
        Entity,
    }

    /// <summary>A value of the play language, which may be kept.</summary>
    public readonly struct Value
    {
        internal Value(ValueKind kind, double number, string? text) => (Kind, Number, Text) = (kind, number, text);

        /// <summary>No value.</summary>
        public static Value None => default;

        /// <summary>What it is.</summary>
        public ValueKind Kind { get; }

        /// <summary>A number, or a truth as 0 or 1.</summary>
        public double Number { get; }

        /// <summary>A text, or an entity's name, or else null.</summary>
        public string? Text { get; }

        /// <summary>Whether it is the truth <c>true</c>.</summary>
        public bool Truth => Kind == ValueKind.Truth && Number != 0;

        /// <summary>The entity of this name.</summary>
        public static Value Entity(string name) => new Value(ValueKind.Entity, 0, name);

        /// <summary>A truth.</summary>
        public static implicit operator Value(bool truth) => new Value(ValueKind.Truth, truth ? 1 : 0, null);

        /// <summary>A number.</summary>
        public static implicit operator Value(double number) => new Value(ValueKind.Number, number, null);

        /// <summary>A text. For an entity, use <see cref="Entity"/>.</summary>
        public static implicit operator Value(string text) => new Value(ValueKind.Text, 0, text);

        /// <summary>The value, for a person to read.</summary>
        public override string ToString() => Kind switch
        {
            ValueKind.Truth => Truth ? "true" : "false",
            ValueKind.Number => Number.ToString(CultureInfo.InvariantCulture),
            _ => Text ?? "none",
        };
    }

    /// <summary>A value in an order. It points at native memory, and lasts until the next step.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly unsafe struct LentValue
    {
        // The fields of PathemaValue, in its order.
        private readonly ValueKind kind;
        private readonly double number;
        private readonly LentText text;

        internal LentValue(ValueKind kind, double number, byte* text)
        {
            this.kind = kind;
            this.number = number;
            this.text = new LentText(text);
        }

        /// <summary>What it is.</summary>
        public ValueKind Kind => kind;

        /// <summary>A number, or a truth as 0 or 1.</summary>
        public double Number => number;

        /// <summary>Whether it is the truth <c>true</c>.</summary>
        public bool Truth => kind == ValueKind.Truth && number != 0;

        /// <summary>A text, or an entity's name, as a new string, or else null.</summary>
        public string? Text => text.OrNull();

        /// <summary>Whether it is this text, or the entity of this name. It makes no garbage.</summary>
        public bool Is(string name) => text.Is(name);

        /// <summary>Copies it into a value that may be kept.</summary>
        public Value ToValue() => new Value(kind, number, Text);

        /// <summary>The value, for a person to read.</summary>
        public override string ToString() => ToValue().ToString();
    }
}
