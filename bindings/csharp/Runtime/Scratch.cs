#nullable enable
using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Pathema
{
    /// <summary>One call's arguments as C has them: on the stack, and in native memory if that runs out.</summary>
    internal unsafe ref struct Scratch
    {
        /// <summary>How many words of stack a call sets aside. Words keep what is written there aligned.</summary>
        internal const int Words = 64;

        private Span<long> free;

        // The last native block. Each begins with the address of the one before.
        private IntPtr spilled;

        /// <summary>Takes memory from stackalloc, which never moves.</summary>
        internal Scratch(Span<long> stack)
        {
            free = stack;
            spilled = IntPtr.Zero;
        }

        internal byte* Text(string? text)
        {
            if (text == null) return null;
            if (text.IndexOf('\0') >= 0) throw new ArgumentException("a text has a zero in it");
            int size = Encoding.UTF8.GetByteCount(text);
            var bytes = (byte*)Take(size + 1L);
            fixed (char* chars = text) Encoding.UTF8.GetBytes(chars, text.Length, bytes, size);
            bytes[size] = 0;
            return bytes;
        }

        internal byte** Texts(ReadOnlySpan<string> texts)
        {
            var all = (byte**)Take((long)texts.Length * sizeof(byte*));
            for (int i = 0; i < texts.Length; i++) all[i] = Text(texts[i]);
            return all;
        }

        internal LentValue* Values(ReadOnlySpan<Value> values)
        {
            var all = (LentValue*)Take((long)values.Length * sizeof(LentValue));
            for (int i = 0; i < values.Length; i++) all[i] = Lend(values[i]);
            return all;
        }

        internal LentValue Lend(Value value) => new LentValue(value.Kind, value.Number, Text(value.Text));

        public void Dispose()
        {
            while (spilled != IntPtr.Zero)
            {
                IntPtr before = *(IntPtr*)spilled;
                Marshal.FreeHGlobal(spilled);
                spilled = before;
            }
        }

        private void* Take(long size)
        {
            int words = checked((int)((size + sizeof(long) - 1) / sizeof(long)));
            if (words > free.Length)
            {
                IntPtr block = Marshal.AllocHGlobal(checked((words + 1) * sizeof(long)));
                *(IntPtr*)block = spilled;
                spilled = block;
                return (long*)block + 1;
            }
            fixed (long* first = free)
            {
                free = free.Slice(words);
                return first;
            }
        }
    }
}
