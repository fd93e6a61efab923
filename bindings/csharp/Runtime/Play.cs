#nullable enable
using System;
using System.Collections.Generic;
using System.Linq;
using static Pathema.Native;
using static Pathema.PathemaException;

namespace Pathema
{
    /// <summary>A play that has been checked and compiled.</summary>
    public sealed unsafe class Play : IDisposable
    {
        private Play(IntPtr play)
        {
            Handle = new PlayHandle(play);
            Warnings = new LentText(pathema_play_warnings(Handle)).ToString();
        }

        /// <summary>The checker's warnings, which may be empty.</summary>
        public string Warnings { get; }

        internal PlayHandle Handle { get; }

        /// <summary>Loads a <c>.play</c> file, a folder with a <c>main.play</c>, or a built-in play.</summary>
        public static Play Load(string path)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_play_load(args.Text(path), out IntPtr play));
            return new Play(play);
        }

        /// <summary>Loads a play that is all in one text.</summary>
        public static Play FromText(string source)
        {
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_play_from_text(args.Text(source), out IntPtr play));
            return new Play(play);
        }

        /// <summary>Loads a play from the paths and the texts of its files. It starts from <c>main.play</c>.</summary>
        public static Play FromFiles(IReadOnlyDictionary<string, string> files)
        {
            string[] paths = files.Keys.ToArray(), sources = Array.ConvertAll(paths, path => files[path]);
            using var args = new Scratch(stackalloc long[Scratch.Words]);
            Check(pathema_play_from_files(args.Texts(paths), args.Texts(sources), (nuint)paths.Length, out var play));
            return new Play(play);
        }

        /// <summary>Frees the play. Its minds go on.</summary>
        public void Dispose() => Handle.Dispose();
    }
}
