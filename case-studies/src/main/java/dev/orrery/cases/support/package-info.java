/** What the case studies have in common. */
@NullMarked
package dev.orrery.cases.support;

import org.jspecify.annotations.NullMarked;
