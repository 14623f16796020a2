/** Static analysis of the user's class files: which code a method can reach, and what that uses. */
@NullMarked
package dev.orrery.internal.util.code;

import org.jspecify.annotations.NullMarked;
