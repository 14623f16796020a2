package dev.orrery.cases.jgroups;

import dev.orrery.ThisHost;
import dev.orrery.cases.jgroups.JGroups.Seen;
import dev.orrery.cases.support.Progress;
import dev.orrery.cases.support.Stacks;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jgroups.Address;
import org.jgroups.JChannel;
import org.jgroups.MergeView;
import org.jgroups.Message;
import org.jgroups.Receiver;
import org.jgroups.View;

/** Joins the cluster, and sends everyone a number each second. */
final class Member implements Receiver {

  private final ThisHost host = ThisHost.get();
  private final JChannel channel;
  private final Map<Address, Integer> lastHeard = new HashMap<>();
  private final Set<Address> heardLately = new HashSet<>();
  private Seen seen = new Seen(-1, List.of());

  private Member(JChannel channel) {
    this.channel = channel;
  }

  static void main() throws Exception {
    JChannel channel = new JChannel(Stacks.tcp()).name(ThisHost.get().name());
    channel.setReceiver(new Member(channel)).connect("cluster");
    for (int number = 0; ; number++) {
      channel.send(null, number);
      Thread.sleep(1_000);
    }
  }

  @Override
  public synchronized void viewAccepted(View view) {
    Seen next =
        new Seen(view.getViewId().getId(), view.getMembers().stream().map(Member::idOf).toList());
    host.always("a member is in its own view", view.containsMember(channel.getAddress()));
    host.always("view numbers rise", next.number() > seen.number());
    host.sometimes(JGroups.MERGES, view instanceof MergeView);
    host.sometimes(JGroups.SHRINKS, next.members().size() < seen.members().size());
    seen = next;
    host.publish("view", seen);
  }

  /**
   * An address prints as its name only where that has been learnt, which is no part of the view.
   */
  private static String idOf(Address member) {
    return Integer.toHexString(member.hashCode());
  }

  @Override
  public synchronized void receive(Message message) {
    int number = message.<Integer>getObject();
    Integer last = lastHeard.put(message.getSrc(), number);
    host.always("a sender's messages arrive in order, and once", last == null || number > last);
    heardLately.add(message.getSrc());
    if (heardLately.size() == host.group().size()) {
      heardLately.clear();
      Progress.made();
    }
  }
}
