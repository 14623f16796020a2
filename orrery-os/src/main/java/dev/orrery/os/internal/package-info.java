/**
 * A small Linux kernel for one simulated machine: sockets, names, pipes, polling and files.
 *
 * <p>A runtime boots a {@link dev.orrery.os.internal.Kernel} on a {@link
 * dev.orrery.os.internal.Platform}, which is all that the kernel knows of the world. It starts an
 * {@link dev.orrery.os.internal.OsProcess} on the kernel, and turns what its program does into that
 * process's system calls. No call blocks: it says that it would, and the runtime suspends its own
 * thread until a {@link dev.orrery.os.internal.Poll} wakes it. A call that fails throws an {@link
 * dev.orrery.os.internal.ErrnoException}.
 *
 * <p>Nothing here is safe for two threads at once, and nothing needs to be: a simulation runs one.
 */
@NullMarked
package dev.orrery.os.internal;

import org.jspecify.annotations.NullMarked;
