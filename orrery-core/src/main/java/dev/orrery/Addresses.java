package dev.orrery;

import java.util.Arrays;
import java.util.Collection;
import java.util.List;

/** One node or several: a {@link NodeId}, a {@link NodeRef} or a {@link NodeGroup}. */
public interface Addresses {
  /** The nodes meant, in the order of their declaration. */
  List<NodeId> ids();

  /** The nodes of all the parts together. */
  static Addresses of(Addresses... parts) {
    return of(Arrays.asList(parts));
  }

  /** The nodes of all the parts together. */
  static Addresses of(Collection<? extends Addresses> parts) {
    List<NodeId> ids = parts.stream().flatMap(part -> part.ids().stream()).distinct().toList();
    return () -> ids;
  }
}
