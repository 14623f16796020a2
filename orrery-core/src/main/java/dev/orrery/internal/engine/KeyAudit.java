package dev.orrery.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.orrery.internal.api.EditDistance;
import dev.orrery.internal.spi.HostState;
import dev.orrery.internal.spi.PublishedValues;
import dev.orrery.internal.spi.Requirements;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Finds properties that ask for a key in vain because of a slip. A key that is merely never
 * published is no slip: it may be an alarm that only a faulty system raises.
 */
final class KeyAudit {
  private static final int SHORTEST_WITH_ONE_SLIP = 4;
  private static final int SHORTEST_WITH_TWO_SLIPS = 9;
  private static final Pattern NEGATION = Pattern.compile("^(un|in|non|not|no)");

  private final Map<String, HostState> hosts;
  private final Requirements requirements;

  KeyAudit(Map<String, HostState> hosts, Requirements requirements) {
    this.hosts = hosts;
    this.requirements = requirements;
  }

  void run() {
    for (String key : keys(values -> values.asked)) {
      List<HostState> askedOf =
          hosts.values().stream().filter(host -> host.values().asked.contains(key)).toList();
      if (askedOf.stream().anyMatch(host -> host.values().published.contains(key))) {
        requirements.meet("key " + key);
      } else {
        suspicion(key)
            .filter(any -> askedOf.stream().noneMatch(host -> host.mentions(key)))
            .ifPresent(
                why ->
                    requirements.miss(
                        "key " + key, "a property asks for the key '" + key + "', " + why));
      }
    }
    for (HostState host : hosts.values()) {
      host.values().comparedWithOwnType.forEach(key -> requirements.meet("type of " + key));
      host.values()
          .comparedWithOtherType
          .forEach(
              (key, why) -> requirements.miss("type of " + key, "the key '" + key + "' " + why));
    }
  }

  private Optional<String> suspicion(String key) {
    SortedSet<String> asked = keys(values -> values.asked);
    Optional<String> elsewhere =
        hosts.keySet().stream()
            .filter(name -> requireNonNull(hosts.get(name)).values().published.contains(key))
            .findFirst()
            .map(name -> "of a host that never publishes it. Did you mean to ask " + name + "?");
    return elsewhere.or(
        () ->
            keys(values -> values.published).stream()
                .filter(other -> !asked.contains(other) && areAlike(key, other))
                .findFirst()
                .map(other -> "which is never published. Did you mean '" + other + "'?"));
  }

  private SortedSet<String> keys(Function<PublishedValues, Set<String>> which) {
    SortedSet<String> all = new TreeSet<>();
    hosts.values().forEach(host -> all.addAll(which.apply(host.values())));
    return all;
  }

  /**
   * Keys that differ in a number or a negation, as {@code healthy} and {@code unhealthy}, are not.
   */
  static boolean areAlike(String one, String other) {
    String a = lettersAndDigits(one);
    String b = lettersAndDigits(other);
    if (!a.replaceAll("\\D", "").equals(b.replaceAll("\\D", ""))
        || negates(a, b)
        || negates(b, a)) {
      return false;
    }
    int length = Math.max(a.length(), b.length());
    int slips = length >= SHORTEST_WITH_TWO_SLIPS ? 2 : length >= SHORTEST_WITH_ONE_SLIP ? 1 : 0;
    return EditDistance.between(a, b) <= slips
        || a.equals("is" + b)
        || b.equals("is" + a)
        || a.equals(b + "ed")
        || b.equals(a + "ed");
  }

  private static boolean negates(String a, String b) {
    return a.length() > b.length()
        && a.endsWith(b)
        && NEGATION.matcher(a.substring(0, a.length() - b.length())).matches();
  }

  private static String lettersAndDigits(String key) {
    return key.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
  }
}
