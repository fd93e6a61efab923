#nullable enable
using System;
using System.Runtime.InteropServices;

namespace Pathema
{
    /// <summary>Owns a native play.</summary>
    internal sealed class PlayHandle : SafeHandle
    {
        internal PlayHandle(IntPtr play) : base(IntPtr.Zero, true) => SetHandle(play);

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.pathema_play_free(handle);
            return true;
        }
    }

    /// <summary>Owns a native mind.</summary>
    internal sealed class MindHandle : SafeHandle
    {
        internal MindHandle(IntPtr mind) : base(IntPtr.Zero, true) => SetHandle(mind);

        public override bool IsInvalid => handle == IntPtr.Zero;

        protected override bool ReleaseHandle()
        {
            Native.pathema_mind_free(handle);
            return true;
        }
    }
}
