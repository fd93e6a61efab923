#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Pathema
{
    /// <summary>A text in an order. It points at native memory, and lasts until the next step.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly unsafe struct LentText
    {
        private readonly byte* first;

        internal LentText(byte* first) => this.first = first;

        /// <summary>Its UTF-8, without the closing zero.</summary>
        public ReadOnlySpan<byte> Bytes
        {
            get
            {
                int size = 0;
                while (first != null && first[size] != 0) size++;
                return new ReadOnlySpan<byte>(first, size);
            }
        }

        /// <summary>Whether it is this text. It makes no garbage.</summary>
        public bool Is(string? text)
        {
            if (first == null || text == null) return first == null && text == null;
            using var scratch = new Scratch(stackalloc long[Scratch.Words]);
            return Bytes.SequenceEqual(new LentText(scratch.Text(text)).Bytes);
        }

        /// <summary>Copies it into a string, which may be kept.</summary>
        public override string ToString() => OrNull() ?? "";

        internal string? OrNull() => first == null ? null : Encoding.UTF8.GetString(first, Bytes.Length);
    }
}
