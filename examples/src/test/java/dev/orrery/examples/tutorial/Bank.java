package dev.orrery.examples.tutorial;

import dev.orrery.Context;
import dev.orrery.Node;
import dev.orrery.NodeId;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;

sealed interface Bank {
  record Deposit(int id) implements Bank {}

  record Done(int id) implements Bank {}

  final class Customer implements Node<Bank> {
    private final NodeId teller;
    int done;

    Customer(NodeId teller) {
      this.teller = teller;
    }

    @Override
    public void onStart(Context<Bank> context) {
      onTimer(context, "retry");
    }

    @Override
    public void onTimer(Context<Bank> context, String timer) {
      context.send(teller, new Deposit(1));
      context.setTimer("retry", Duration.ofSeconds(1));
    }

    @Override
    public void onMessage(Context<Bank> context, NodeId from, Bank message) {
      done = 1;
      context.cancelTimer("retry");
    }
  }

  final class Teller implements Node<Bank> {
    private final boolean remembers;
    private final Set<Integer> seen = new TreeSet<>();
    int balance;

    Teller(boolean remembers) {
      this.remembers = remembers;
    }

    @Override
    public void onMessage(Context<Bank> context, NodeId from, Bank message) {
      if (message instanceof Deposit deposit) {
        if (!remembers || seen.add(deposit.id())) {
          balance += 10;
        }
        context.send(from, new Done(deposit.id()));
      }
    }
  }
}
