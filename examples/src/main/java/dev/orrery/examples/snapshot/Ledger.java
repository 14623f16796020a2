package dev.orrery.examples.snapshot;

import dev.orrery.NodeId;
import dev.orrery.check.cut.Transition;
import dev.orrery.codec.Codec;
import java.util.List;

/** What the banks' events mean for a balance. The verifier replays the logs with it. */
public final class Ledger implements Transition<Ledger.Vault, Ledger.Transfer> {
  /** A bank's recorded state. */
  public record Vault(long balance) {}

  /** The banks' one message. */
  public record Transfer(long amount) {}

  /** Money was taken out of the vault to be counted, or if negative put back. */
  public record Withdrawn(long amount) {}

  /** The codec of states. */
  public static final Codec<Vault> VAULTS = Codec.of(Vault.class);

  /** The codec of messages. */
  public static final Codec<Transfer> TRANSFERS = Codec.of(Transfer.class);

  @Override
  public Codec<Vault> states() {
    return VAULTS;
  }

  @Override
  public Codec<Transfer> messages() {
    return TRANSFERS;
  }

  @Override
  public Vault sent(Vault vault, NodeId to, Transfer transfer) {
    return new Vault(vault.balance - transfer.amount);
  }

  @Override
  public Vault received(Vault vault, NodeId from, Transfer transfer) {
    return new Vault(vault.balance + transfer.amount);
  }

  @Override
  public List<Class<? extends Record>> events() {
    return List.of(Withdrawn.class);
  }

  @Override
  public Vault emitted(Vault vault, Record event) {
    return new Vault(vault.balance - ((Withdrawn) event).amount);
  }
}
