/** Text utilities that depend on nothing else, so that the API's own types can use them. */
@NullMarked
package dev.orrery.internal.util.text;

import org.jspecify.annotations.NullMarked;
