package dev.orrery;

import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Drives the world by hand: nothing happens unless the script says so. The {@code always}
 * properties are checked after every step. A step that is impossible, a broken property or a false
 * expectation ends the scenario as violated, with the script's source line.
 *
 * <p>A script may do anything that reality could, whatever faults the system allows. A method that
 * takes several nodes takes one step for each.
 *
 * <p>This loses an answer, and lets the request be sent again:
 *
 * <pre>{@code
 * Script script = world.script();
 * script.startAll();
 * script.call(customer, "pay", Customer::pay);
 * script.deliver(Messages.link(customer, account));
 * script.drop(Messages.link(account, customer));
 * script.advance(Duration.ofSeconds(1));
 * script.deliverUntilQuiet();
 * script.expect("the balance", 1, account.state().balance());
 * }</pre>
 */
public interface Script {
  // Nodes

  /** Starts nodes that are down, for the first time or again. */
  void start(Addresses nodes);

  /** Starts every node that is down, but for final hosts, which {@link #settle} starts. */
  void startAll();

  /** Runs code on a node as if it were one of its handlers. */
  <M, N extends Node<M>> void call(NodeRef<N> node, String label, BiConsumer<N, Context<M>> body);

  /** Takes a declared action. */
  void act(Addresses nodes, String action);

  /** Fixes the outcomes of the random choices in the next step, in order. */
  Script drawing(long... draws);

  // Time

  /** Lets time pass for everyone. Timers fire as they fall due, and no message moves. */
  void advance(Duration time);

  /** Moves the clocks of these nodes alone, in one jump, then fires each timer that is due once. */
  void advance(Addresses nodes, Duration time);

  /** Moves a node's clocks to when this timer is due, and fires it and no other. */
  void fire(Addresses nodes, String timer);

  /** Steps a wall clock forward, or back if the amount is negative. */
  void stepClock(Addresses nodes, Duration amount);

  /** Makes both clocks run fast or slow by a share; zero ends the drift. */
  void drift(Addresses nodes, double share);

  // Messages

  /** The selected messages in flight, oldest first, held ones included. */
  List<Message> pending(Predicate<Message> which);

  /**
   * Delivers the oldest selected message that is not held; there must be one. It is lost instead if
   * its receiver is down, or its link is unordered and cut.
   */
  void deliver(Predicate<Message> which);

  /** Delivers the selected messages that can move now, but not their replies. Says how many. */
  int deliverAll(Predicate<Message> which);

  /** Delivers all that can move now, but not the replies. Says how many. */
  default int deliverRound() {
    return deliverAll(Messages.any());
  }

  /** Delivers in rounds until nothing can move, and fails after 1,000 rounds. */
  default void deliverUntilQuiet() {
    deliverUntilQuiet(Messages.any());
  }

  /** Delivers the selected messages in rounds until none can move, and fails after 1,000 rounds. */
  void deliverUntilQuiet(Predicate<Message> which);

  /** Loses the oldest selected message; there must be one. */
  void drop(Predicate<Message> which);

  /** Loses all the selected messages. Says how many. */
  int dropAll(Predicate<Message> which);

  /** Puts a copy of the oldest selected message in flight; there must be one. */
  void duplicate(Predicate<Message> which);

  /** Keeps the selected messages now in flight from being delivered. Says how many. */
  int hold(Predicate<Message> which);

  /** Lets held messages be delivered again. */
  void release(Predicate<Message> which);

  // Faults

  /** Cuts the links between two sides, in both directions. */
  void cut(Addresses a, Addresses b);

  /** Cuts the links in one direction. */
  void cutOneWay(Addresses from, Addresses to);

  /** Cuts the links between these nodes and all others. */
  void isolate(Addresses nodes);

  /** Restores the links between two sides. */
  void heal(Addresses a, Addresses b);

  /** Restores every link. */
  void healAll();

  /** Closes a connection, emptying it and telling both ends. */
  void disconnect(Addresses a, Addresses b);

  /** Opens a closed connection, telling both ends. */
  void reconnect(Addresses a, Addresses b);

  /** Makes these hosts' look-ups of names fail, until {@link #mendLookUps}. */
  void failLookUps(Addresses hosts);

  /** Makes these hosts' look-ups of names hang and time out, until {@link #mendLookUps}. */
  void hangLookUps(Addresses hosts);

  /** Lets look-ups of names work again. */
  void mendLookUps(Addresses hosts);

  /** Kills hosts that are up, and gives each a new address for when it is next started. */
  void changeAddress(Addresses hosts);

  /** Kills the process. Its disk keeps every write. */
  void crash(Addresses nodes);

  /** Stops gracefully; see {@link Fault#stop()}. A host stays up while its shutdown hooks wait. */
  void stop(Addresses nodes);

  /** Cuts the power. The disk loses what was not synced, unless {@link #drawing} says otherwise. */
  void powerLoss(Addresses nodes);

  /** Arms a crash that strikes, inside a handler, after this many more sends and disk changes. */
  void crashAfter(Addresses nodes, int effects);

  /** Arms a power loss in the same way. It loses what {@link #powerLoss} does. */
  void powerLossAfter(Addresses nodes, int effects);

  /** Crashes nodes and starts them again. */
  default void restart(Addresses nodes) {
    crash(nodes);
    start(nodes);
  }

  /** Stops nodes until they are resumed. */
  void pause(Addresses nodes);

  /** Resumes paused nodes. */
  void resume(Addresses nodes);

  // Disks

  /** Makes every write that would grow a file fail, possibly part-way, until {@link #freeDisk}. */
  void fillDisk(Addresses nodes);

  /** Gives a full disk room again. */
  void freeDisk(Addresses nodes);

  /** Makes each write and sync of hosts block its thread for a time, until {@link #speedUpDisk}. */
  void slowDisk(Addresses hosts, Duration each);

  /** The same for syncs alone. */
  void slowSyncs(Addresses hosts, Duration each);

  /** Gives a slow disk its usual speed again. The calls that wait for it return at once. */
  void speedUpDisk(Addresses hosts);

  /** Makes the next read or write of the disk fail. */
  void failNextIo(Addresses nodes);

  /** Makes the next sync fail. A later sync does not save those writes. */
  void failNextSync(Addresses nodes);

  /** Flips one stored bit. The draws pick the file, and then the bit. */
  void flipBit(Addresses nodes);

  // Running and asserting

  /** Lets messages and timers take their natural course, without new faults, for a time. */
  void runFor(Duration time);

  /** Runs likewise until a condition holds, and fails if it does not within the limit. */
  void runUntil(String what, BooleanSupplier condition, Duration limit);

  /**
   * Ends all faults, except that the given nodes are lost for good. Then runs the healed phase and
   * judges the {@code eventually} properties.
   */
  void settle(Addresses... lost);

  /** Fails unless a condition holds. */
  void expect(String what, boolean holds);

  /** Fails unless two values are equal. */
  <T> void expect(String what, T expected, @Nullable T actual);

  /** Adds a line to the transcript. */
  void note(String text);

  /**
   * Takes steps written in the words of a trace, as an exported counterexample does. A fix usually
   * changes the steps, so those no longer possible are skipped, and a timer or message that falls
   * due takes its turn unasked.
   */
  Story story();
}
