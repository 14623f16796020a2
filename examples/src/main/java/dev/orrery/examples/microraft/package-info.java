/** Released versions of the MicroRaft library, run as nodes. */
@NullMarked
package dev.orrery.examples.microraft;

import org.jspecify.annotations.NullMarked;
