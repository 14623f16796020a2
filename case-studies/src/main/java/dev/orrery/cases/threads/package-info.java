/** Small programs with the classic bugs of threads, each beside its correct twin. */
@NullMarked
package dev.orrery.cases.threads;

import org.jspecify.annotations.NullMarked;
