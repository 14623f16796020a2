package dev.orrery.live;

import static java.util.Objects.requireNonNull;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import dev.orrery.Operation;
import dev.orrery.Untracked;
import dev.orrery.codec.Codec;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A node that notes all that happens to it, and answers each ping. */
final class Probe implements Node<Probe.Note> {
  sealed interface Note {}

  record Ping(String text) implements Note {}

  record Pong(String text) implements Note {}

  static final Codec<Note> NOTES = Codec.of(Note.class);
  static final NodeId A = new NodeId("a");
  static final NodeId B = new NodeId("b");
  static final long PATIENCE_SECONDS = 60;

  @Untracked final BlockingQueue<String> seen = new LinkedBlockingQueue<>();

  /** What it does after it has noted something. */
  @Untracked final Map<String, Consumer<Context<Note>>> reactions = new HashMap<>();

  /** The next thing that a live node notes. */
  String next() throws InterruptedException {
    return requireNonNull(seen.poll(PATIENCE_SECONDS, TimeUnit.SECONDS), "nothing more happened");
  }

  void note(Context<Note> context, String what) {
    seen.add(what);
    reactions.getOrDefault(what, unused -> {}).accept(context);
  }

  @Override
  public void onMessage(Context<Note> context, NodeId from, Note note) {
    if (note instanceof Ping ping) {
      context.send(from, new Pong(ping.text));
    }
    note(context, from + " " + note);
  }

  @Override
  public void onTimer(Context<Note> context, String timer) {
    note(context, "timer " + timer);
  }

  @Override
  public void onTimeout(Context<Note> context, Operation operation) {
    note(context, "time-out " + operation.number());
  }

  @Override
  public void onDisconnect(Context<Note> context, NodeId peer) {
    note(context, "lost " + peer);
  }

  @Override
  public void onConnect(Context<Note> context, NodeId peer) {
    note(context, "found " + peer);
  }
}
