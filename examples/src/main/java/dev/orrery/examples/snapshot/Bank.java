package dev.orrery.examples.snapshot;

import static java.time.Duration.ofMillis;

import dev.orrery.Context;
import dev.orrery.NodeId;
import dev.orrery.Untracked;
import dev.orrery.examples.snapshot.Ledger.Transfer;
import dev.orrery.examples.snapshot.Ledger.Vault;
import dev.orrery.examples.snapshot.Ledger.Withdrawn;
import dev.orrery.protocols.Paced;
import dev.orrery.protocols.Recordable;
import dev.orrery.protocols.Reliable;
import dev.orrery.protocols.Snapshot;
import dev.orrery.protocols.SnapshotId;
import dev.orrery.protocols.SnapshotSettings;
import dev.orrery.protocols.SnapshotStore;
import dev.orrery.protocols.Snapshots;
import dev.orrery.protocols.Topology;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * A bank. Now and then it takes half its money out of the vault to count it. A snapshot taken then
 * would miss that money, so counting is a critical section. The channel from {@code bank-1} to
 * {@code bank-2} is silent: it never carries money.
 */
public final class Bank implements Recordable<Vault, Transfer>, Paced<Transfer> {
  /** What each bank starts with. */
  public static final long OPENING_BALANCE = 1000;

  /** Where the banks keep their snapshots. */
  public static final SnapshotStore<Vault, Transfer> STORE =
      new SnapshotStore<>(Ledger.VAULTS, Ledger.TRANSFERS);

  private static final NodeId FIRST = new NodeId("bank-1");
  private static final NodeId SECOND = new NodeId("bank-2");
  private static final String AUDIT = "audit";
  private static final String COUNTED = "counted";

  private final int banks;
  private final int largestTransfer;
  private final int opening;
  @Untracked private final Consumer<String> auditor;
  private long balance = OPENING_BALANCE;
  private long onTheCounter;
  private boolean busy;
  private boolean owesAudit;
  private int audits;
  private long lastTotal;
  @Untracked private long received;

  /**
   * One of so many banks, which transfers from 1 up to the given amount at a time.
   *
   * @param opening how many transfers it makes as it starts
   * @param auditor is told how each snapshot that this bank starts has ended
   */
  public Bank(int banks, int largestTransfer, int opening, Consumer<String> auditor) {
    this.banks = banks;
    this.largestTransfer = largestTransfer;
    this.opening = opening;
    this.auditor = auditor;
  }

  /** The names of so many banks. */
  public static List<NodeId> ids(int banks) {
    return IntStream.rangeClosed(1, banks).mapToObj(i -> new NodeId("bank-" + i)).toList();
  }

  /** The settings of the banks' snapshots. */
  public static SnapshotSettings<Vault, Transfer> settings(Topology topology) {
    return SnapshotSettings.of(topology, STORE).transition(Ledger.class.getName());
  }

  /** All the money in a snapshot, in vaults and in flight. */
  public static long total(Snapshot<Vault, Transfer> snapshot) {
    return snapshot.states().stream().mapToLong(Vault::balance).sum()
        + snapshot.inFlight().stream().mapToLong(Transfer::amount).sum();
  }

  /** Sends some money to some other bank. */
  public void transfer(Context<Transfer> context) {
    List<NodeId> payees = payees(context);
    if (!payees.isEmpty()) {
      pay(context, context.random().pick(payees));
    }
  }

  /** From now on sends money as fast as the channels take it. */
  public void keepBusy(Context<Transfer> context) {
    busy = true;
    payAll(context);
  }

  /** Starts counting, unless it is already. */
  public void count(Context<Transfer> context) {
    if (!inCriticalSection() && balance > 1) {
      withdraw(context, balance / 2);
      context.setTimer(COUNTED, ofMillis(1), ofMillis(30));
    }
  }

  /** Starts a snapshot. */
  public void audit(Context<Transfer> context) {
    Snapshots.start(context);
  }

  /** How many of the snapshots that it started have become whole. */
  public int audits() {
    return audits;
  }

  /** How many transfers it has received. */
  public long received() {
    return received;
  }

  /** The first bank audits until it has a whole snapshot, so that every run has one. */
  @Override
  public void onStart(Context<Transfer> context) {
    owesAudit = context.self().equals(FIRST) && SnapshotStore.files(context.disk()).isEmpty();
    for (int i = 0; i < opening; i++) {
      transfer(context);
    }
    if (owesAudit && opening > 0) {
      // The others' opening transfers cannot have arrived yet, so this snapshot catches them.
      audit(context);
    }
    planAudit(context);
  }

  @Override
  public void onMessage(Context<Transfer> context, NodeId from, Transfer transfer) {
    boolean wasEmpty = balance == 0;
    balance += transfer.amount();
    received++;
    if (wasEmpty) {
      payAll(context);
    }
  }

  @Override
  public void onTimer(Context<Transfer> context, String timer) {
    if (timer.equals(COUNTED)) {
      withdraw(context, -onTheCounter);
      payAll(context);
    } else {
      audit(context);
    }
  }

  @Override
  public void onRoom(Context<Transfer> context, NodeId to) {
    payAll(context);
  }

  @Override
  public Vault state() {
    return new Vault(balance);
  }

  @Override
  public void restore(Vault vault) {
    balance = vault.balance();
  }

  @Override
  public boolean inCriticalSection() {
    return onTheCounter > 0;
  }

  @Override
  public void onSnapshot(Context<Transfer> context, Snapshot<Vault, Transfer> snapshot) {
    audits++;
    owesAudit = false;
    lastTotal = total(snapshot);
    auditor.accept(
        "whole "
            + snapshot.id()
            + " total "
            + lastTotal
            + " in-flight "
            + snapshot.inFlight().size());
    context.sometimes("a snapshot catches money in flight", !snapshot.inFlight().isEmpty());
  }

  /** Whether the last whole snapshot that it started, if any, held all the money. */
  public boolean moneyAddsUp() {
    return audits == 0 || lastTotal == banks * OPENING_BALANCE;
  }

  @Override
  public void onIncomplete(Context<Transfer> context, SnapshotId id, String reason) {
    context.sometimes("a snapshot is cut short", true);
    auditor.accept("incomplete " + id + ": " + reason);
    planAudit(context);
  }

  private void planAudit(Context<Transfer> context) {
    if (owesAudit) {
      context.setTimer(AUDIT, ofMillis(0), ofMillis(300));
    }
  }

  private void withdraw(Context<Transfer> context, long amount) {
    balance -= amount;
    onTheCounter += amount;
    context.emit(new Withdrawn(amount));
  }

  private void payAll(Context<Transfer> context) {
    boolean paid = busy;
    List<NodeId> payees = busy ? payees(context) : List.of();
    while (paid) {
      paid = false;
      for (NodeId to : payees) {
        paid |= pay(context, to);
      }
    }
  }

  private boolean pay(Context<Transfer> context, NodeId to) {
    if (balance == 0 || !Reliable.hasRoom(context, to)) {
      return false;
    }
    long amount = Math.min(balance, 1L + context.random().nextInt(largestTransfer));
    balance -= amount;
    context.send(to, new Transfer(amount));
    return true;
  }

  private List<NodeId> payees(Context<Transfer> context) {
    return context.self().equals(FIRST)
        ? context.peers().stream().filter(to -> !to.equals(SECOND)).toList()
        : context.peers();
  }
}
