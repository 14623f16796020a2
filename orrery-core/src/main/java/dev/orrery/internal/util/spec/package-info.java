/** What a spec is made of, and how it runs as a system. */
@NullMarked
package dev.orrery.internal.util.spec;

import org.jspecify.annotations.NullMarked;
