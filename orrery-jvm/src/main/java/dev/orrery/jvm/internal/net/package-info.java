/** A host's sockets, in place of the system calls that the JDK makes. */
@NullMarked
package dev.orrery.jvm.internal.net;

import org.jspecify.annotations.NullMarked;
