package dev.orrery.os.internal;

import java.util.function.Predicate;

/**
 * The options of a kernel's file system.
 *
 * @param orderedWrites whether a power loss keeps a prefix of a file's unsynced writes
 * @param journaling whether the disk keeps the promises of ext4
 * @param readOnly which normalised absolute paths cannot be changed
 */
public record MountOptions(boolean orderedWrites, boolean journaling, Predicate<String> readOnly) {}
