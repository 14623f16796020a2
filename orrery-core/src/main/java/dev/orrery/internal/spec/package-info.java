/** What a spec is made of, and how it runs as a system. */
@NullMarked
package dev.orrery.internal.spec;

import org.jspecify.annotations.NullMarked;
