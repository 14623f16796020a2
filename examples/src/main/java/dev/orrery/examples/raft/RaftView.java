package dev.orrery.examples.raft;

import dev.orrery.NodeId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node's state as traces show it. */
public record RaftView(
    Role role,
    int term,
    @Nullable NodeId vote,
    @Nullable NodeId leader,
    Log log,
    int commit,
    List<Configuration> configurations,
    Retirement retirement) {}
