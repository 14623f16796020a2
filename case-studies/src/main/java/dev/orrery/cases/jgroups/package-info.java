/** Group membership with JGroups over TCP. */
@NullMarked
package dev.orrery.cases.jgroups;

import org.jspecify.annotations.NullMarked;
