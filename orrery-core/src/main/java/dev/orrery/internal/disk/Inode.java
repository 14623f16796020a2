package dev.orrery.internal.disk;

/** A file or a directory, apart from its name. Change it through {@link Storage}. */
public sealed interface Inode permits FileNode, DirectoryNode {}
