package dev.orrery.check.cut;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.orrery.evidence.Finding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import net.jqwik.api.statistics.StatisticsReport;

/** Holds the verifier to the definition, which is judged here with a global clock. */
class RandomCutsTest {
  /** A message, or a marker if its number is zero. */
  private static final class Item {
    final int number;
    final int amount;
    final boolean sentInside;
    boolean receivedInside;

    Item(int number, int amount, boolean sentInside) {
      this.number = number;
      this.amount = amount;
      this.sentInside = sentInside;
    }
  }

  private static final class Channel {
    final String from;
    final String to;
    final List<Item> sent = new ArrayList<>();
    final List<Item> queue = new ArrayList<>();
    final List<Integer> recorded = new ArrayList<>();
    boolean closed;

    Channel(String from, String to) {
      this.from = from;
      this.to = to;
    }

    boolean isExact() {
      return sent.stream().noneMatch(item -> item.receivedInside && !item.sentInside)
          && recorded.equals(
              sent.stream()
                  .filter(item -> item.sentInside && !item.receivedInside)
                  .map(item -> item.amount)
                  .toList());
    }
  }

  /** Chandy and Lamport's algorithm, on channels where a marker now and then changes places. */
  private static final class Exchange {
    final Logs logs = new Logs(Logs.Sum.class.getName(), "a", "b", "c");
    final List<Channel> channels = new ArrayList<>();
    final Random random;

    Exchange(long seed) {
      random = new Random(seed);
      logs.nodes.forEach(
          from -> logs.others(from).forEach(to -> channels.add(new Channel(from, to))));
      for (int step = 0;
          step < 60 || channels.stream().anyMatch(channel -> !channel.queue.isEmpty());
          step++) {
        Channel channel = channels.get(random.nextInt(channels.size()));
        if (step == 25) {
          cut(channel.from);
        } else if (step < 60 && random.nextBoolean()) {
          send(channel);
        } else if (!channel.queue.isEmpty()) {
          deliver(channel);
        }
      }
      logs.complete();
    }

    void send(Channel channel) {
      Item item =
          new Item(channel.sent.size() + 1, 1 + random.nextInt(2), !logs.isCut(channel.from));
      channel.sent.add(item);
      channel.queue.add(item);
      logs.send(channel.from, channel.to, item.number, item.amount);
    }

    void deliver(Channel channel) {
      List<Item> queue = channel.queue;
      boolean swaps =
          queue.size() > 1
              && queue.get(0).number * queue.get(1).number == 0
              && random.nextInt(10) == 0;
      Item item = queue.remove(swaps ? 1 : 0);
      if (item.number == 0) {
        cut(channel.to);
        channel.closed = true;
        logs.record(channel.from, channel.to, channel.recorded.toArray(Integer[]::new));
        return;
      }
      item.receivedInside = !logs.isCut(channel.to);
      logs.receive(channel.from, channel.to, item.number, item.amount);
      if (!item.receivedInside && !channel.closed) {
        channel.recorded.add(item.amount);
      }
    }

    void cut(String node) {
      if (!logs.isCut(node)) {
        logs.cut(node);
        channels.stream()
            .filter(channel -> channel.from.equals(node))
            .forEach(channel -> channel.queue.add(new Item(0, 0, true)));
      }
    }
  }

  @StatisticsReport(StatisticsReport.StatisticsReportMode.OFF)
  @Property(tries = 1000, seed = "1")
  void itAgreesWithTheDefinitionAndItsOrderIsARealOne(@ForAll long seed) {
    Exchange exchange = new Exchange(seed);
    boolean exact = exchange.channels.stream().allMatch(Channel::isExact);
    Finding finding = Cuts.exact().showingOrderOf(Logs.SNAPSHOT).check(exchange.logs.evidence());
    assertThat(finding.kind())
        .as(finding.reason())
        .isEqualTo(exact ? Finding.Kind.PASSED : Finding.Kind.VIOLATED);
    if (exact) {
      follow(exchange.logs, finding.detail().path("order"));
    }
    Statistics.collect(exact);
    Statistics.coverage(
        seen ->
            Stream.of(true, false)
                .forEach(kind -> seen.check(kind).percentage(share -> share > 20)));
  }

  private static void follow(Logs logs, JsonNode order) {
    Map<String, Integer> done = new HashMap<>();
    Set<String> sent = new HashSet<>();
    order.path("before").forEach(stretch -> take(logs, stretch, done, sent));
    logs.nodes.forEach(
        node -> assertThat(logs.of(node).get(done.get(node))).isInstanceOf(Logs.CutTaken.class));
    order.path("after").forEach(stretch -> take(logs, stretch, done, sent));
    logs.nodes.forEach(node -> assertThat(done.get(node)).isEqualTo(logs.of(node).size()));
  }

  private static void take(
      Logs logs, JsonNode stretch, Map<String, Integer> done, Set<String> sent) {
    String node = stretch.path("node").asText();
    int from = stretch.path("from").asInt();
    int to = stretch.path("to").asInt();
    assertThat(from).isEqualTo(done.getOrDefault(node, 0));
    for (Record event : logs.of(node).subList(from, to)) {
      if (event instanceof Logs.ChannelSent send) {
        sent.add(node + send.to() + send.number());
      } else if (event instanceof Logs.ChannelReceived receipt) {
        assertThat(sent.contains(receipt.from() + node + receipt.number()))
            .as("%s has been sent", receipt)
            .isTrue();
      }
    }
    done.put(node, to);
  }
}
