#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Pathema
{
    /// <summary>Functions of pathema.h.</summary>
    internal static unsafe class Native
    {
        private const string Library = "pathema_c";

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern byte* pathema_error_message(IntPtr error);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern void pathema_error_free(IntPtr error);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_play_load(byte* path, out IntPtr play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_play_from_text(byte* source, out IntPtr play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_play_from_files(
            byte** paths, byte** sources, nuint count, out IntPtr play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern byte* pathema_play_warnings(PlayHandle play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern void pathema_play_free(IntPtr play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_new(PlayHandle play, ulong seed, out IntPtr mind);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_restore(PlayHandle play, byte* data, nuint size, out IntPtr mind);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern void pathema_mind_free(IntPtr mind);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_step(
            MindHandle mind, ulong time, out Order* orders, out nuint count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern ulong pathema_mind_time(MindHandle mind);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_errors(MindHandle mind, out byte* errors);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_save(MindHandle mind, out byte* data);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_reload(MindHandle mind, PlayHandle play);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_dropped(MindHandle mind, out byte* dropped);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_done(MindHandle mind, ulong directive);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_failed(MindHandle mind, ulong directive, byte* reason);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_moved(MindHandle mind, byte* who, float x, float y, float z);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_handle(MindHandle mind, byte* name, out Handle handle);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_moved_all(MindHandle mind, Handle* who, float* points, nuint count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_read_by_handle(
            MindHandle mind, uint who, uint name, out LentValue value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_add_area(
            MindHandle mind, byte* name, byte* like, float x, float y, float z);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_set_path(
            MindHandle mind, byte* from, byte* to, [MarshalAs(UnmanagedType.U1)] bool open);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_throttle(MindHandle mind, byte* focus, float beyond, ulong every);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_crossed(MindHandle mind, byte* who, byte* area);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_saw(
            MindHandle mind, byte* who, byte** gained, nuint gainedCount, byte** lost, nuint lostCount);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_spawn(MindHandle mind, byte* who, byte* kind, byte* into);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_remove(MindHandle mind, byte* who);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_set_budget(MindHandle mind, uint cycles, byte* focus);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_press(MindHandle mind, byte* sensor);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_make(
            MindHandle mind, byte* who, byte* verb, LentValue* objects, nuint count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_choose(MindHandle mind, byte* who, byte* choice);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_set_locale(MindHandle mind, byte* locale);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_put(MindHandle mind, byte* who, byte* into);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_set(MindHandle mind, byte* who, byte* attribute, LentValue* value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_watch(MindHandle mind, byte** names, nuint count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_read(MindHandle mind, byte* who, byte* name, out LentValue value);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_inspect(MindHandle mind, byte* who, out byte* json);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_explain(MindHandle mind, byte** names, nuint count);

        [DllImport(Library, CallingConvention = CallingConvention.Cdecl)]
        internal static extern IntPtr pathema_mind_why(
            MindHandle mind, byte* who, byte* verb, [MarshalAs(UnmanagedType.U1)] bool asJson, out byte* answer);
    }
}
