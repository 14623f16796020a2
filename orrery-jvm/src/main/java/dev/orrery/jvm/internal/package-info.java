/** The service through which the world runs hosts. */
@NullMarked
package dev.orrery.jvm.internal;

import org.jspecify.annotations.NullMarked;
