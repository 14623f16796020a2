/** A host's files, in place of the system calls that the JDK makes. */
@NullMarked
package dev.orrery.jvm.internal.fs;

import org.jspecify.annotations.NullMarked;
