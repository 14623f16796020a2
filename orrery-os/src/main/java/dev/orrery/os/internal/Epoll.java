package dev.orrery.os.internal;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * An epoll instance. It is level-triggered, reports descriptors in the order in which their
 * interests were last set, and forgets those that are closed. It omits edge triggering.
 */
final class Epoll extends OpenFile {
  private record Interest(int fd, OpenFile file, int wanted) {
    int ready() {
      return file.events() & (wanted | Poll.FAILED | Poll.HUNG_UP);
    }
  }

  private final List<Interest> interests = new ArrayList<>();

  void set(int fd, OpenFile file, int wanted) {
    remove(fd);
    interests.add(new Interest(fd, file, wanted));
  }

  void remove(int fd) {
    interests.removeIf(interest -> interest.fd == fd);
  }

  List<EpollEvent> takeReady(int most) {
    interests.removeIf(interest -> interest.file.closing);
    List<EpollEvent> events = new ArrayList<>();
    for (Iterator<Interest> all = interests.iterator(); all.hasNext() && events.size() < most; ) {
      Interest interest = all.next();
      int ready = interest.ready();
      if (ready != 0) {
        events.add(new EpollEvent(interest.fd, ready));
        if ((interest.wanted & EpollEvent.ONE_SHOT) != 0) {
          all.remove();
        }
      }
    }
    return events;
  }

  @Override
  int events() {
    for (int i = 0; i < interests.size(); i++) {
      if (interests.get(i).ready() != 0 && !interests.get(i).file.closing) {
        return Poll.READABLE;
      }
    }
    return 0;
  }
}
