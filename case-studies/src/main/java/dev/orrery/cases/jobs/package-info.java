/** Schedulers that keep their jobs in a database. */
@NullMarked
package dev.orrery.cases.jobs;

import org.jspecify.annotations.NullMarked;
