#nullable enable
using System;

namespace Pathema
{
    /// <summary>Why a call failed, such as a wrong name or a mistake in a play.</summary>
    public sealed class PathemaException : Exception
    {
        private PathemaException(string message) : base(message) { }

        /// <summary>Frees a native error and throws its words, unless it is null.</summary>
        internal static unsafe void Check(IntPtr error)
        {
            if (error == IntPtr.Zero) return;
            string message = new LentText(Native.pathema_error_message(error)).ToString();
            Native.pathema_error_free(error);
            throw new PathemaException(message);
        }
    }
}
