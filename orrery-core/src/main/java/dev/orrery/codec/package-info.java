/** Values as JSON and back, by their declared types alone, for real networks, disks and logs. */
@NullMarked
package dev.orrery.codec;

import org.jspecify.annotations.NullMarked;
