package dev.orrery.os.internal;

import static dev.orrery.os.internal.ErrnoException.require;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An epoll instance. It reports in the order in which interests were last set, and forgets files
 * that are closed. When more are ready than a caller has room for, those that were reported go to
 * the back.
 */
final class Epoll extends OpenFile {
  private static final class Interest {
    final int fd;
    final OpenFile file;
    final int wanted;
    final long data;
    boolean spent;

    /** The events that have held ever since it was last reported. */
    int seen;

    long edgesSeen;

    Interest(int fd, OpenFile file, int wanted, long data) {
      this.fd = fd;
      this.file = file;
      this.wanted = wanted;
      this.data = data;
    }

    int ready() {
      int events =
          spent || file.closing ? 0 : file.events() & (wanted | Poll.FAILED | Poll.HUNG_UP);
      if ((wanted & EpollEvent.EDGE_TRIGGERED) == 0) {
        return events;
      }
      seen &= events;
      return events != seen || edgesSeen != file.edges() ? events : 0;
    }

    EpollEvent report(int events) {
      spent = (wanted & EpollEvent.ONE_SHOT) != 0;
      seen = events;
      edgesSeen = file.edges();
      return new EpollEvent(data, events);
    }
  }

  private final List<Interest> interests = new ArrayList<>();

  void set(int fd, OpenFile file, int wanted, long data) throws ErrnoException {
    require(!equals(file), Errno.EINVAL);
    require(!(file instanceof Epoll other && other.watches(this)), Errno.ELOOP);
    remove(fd, file);
    interests.add(new Interest(fd, file, wanted, data));
  }

  /** Whether it has an interest in another instance, perhaps through further ones. */
  private boolean watches(Epoll target) {
    return interests.stream()
        .anyMatch(
            interest ->
                interest.file instanceof Epoll inner
                    && !inner.closing
                    && (inner.equals(target) || inner.watches(target)));
  }

  boolean has(int fd, OpenFile file) {
    return interests.stream().anyMatch(interest -> interest.fd == fd && interest.file.equals(file));
  }

  void remove(int fd, @Nullable OpenFile file) {
    interests.removeIf(interest -> interest.fd == fd && interest.file.equals(file));
  }

  List<EpollEvent> takeReady(int most) {
    interests.removeIf(interest -> interest.file.closing);
    List<EpollEvent> events = new ArrayList<>();
    for (int i = 0; i < interests.size(); i++) {
      int ready = interests.get(i).ready();
      if (ready != 0 && events.size() == most) {
        Collections.rotate(interests, -i);
        break;
      } else if (ready != 0) {
        events.add(interests.get(i).report(ready));
      }
    }
    return events;
  }

  @Override
  int events() {
    for (int i = 0; i < interests.size(); i++) {
      if (interests.get(i).ready() != 0) {
        return Poll.READABLE;
      }
    }
    return 0;
  }
}
