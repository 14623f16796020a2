package dev.orrery.internal.campaign;

import dev.orrery.BadInputException;
import dev.orrery.Result;
import dev.orrery.Subject;
import dev.orrery.internal.search.run.ErrorResults;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Adds up the files of a campaign's shards, in the order in which one process would have. */
public final class ShardMerger {
  /** One shard's block results, in order. */
  private static final class ShardReader {
    final CampaignFile file;
    final Deque<BlockResult> ready = new ArrayDeque<>();
    final ShardBlocks blocks;
    boolean ended;
    double seconds;

    ShardReader(CampaignFile file) {
      this.file = file;
      this.blocks = new ShardBlocks(file.header.shard(), block -> true, ready::add);
    }

    @Nullable BlockResult next() {
      while (ready.isEmpty() && !ended) {
        CampaignFile.Line line = file.next();
        if (line == null) {
          ended = true;
          ready.addAll(blocks.rest());
        } else {
          seconds = Math.max(seconds, line.seconds());
          blocks.put(line.blockResult());
        }
      }
      return ready.poll();
    }
  }

  private ShardMerger() {}

  /** Like {@link Campaign#run}. Failures are shrunk again, since they may now be other ones. */
  public static Result run(
      List<Path> folders, Function<String, Subject> systems, Campaign.Listener listener) {
    List<CampaignFile> files = new ArrayList<>();
    try {
      for (Path path : paths(folders)) {
        files.add(new CampaignFile(path));
      }
      files.sort(Comparator.comparingInt(file -> file.header.shard().number()));
      requireOneWholeCampaign(files);
      return merge(files, systems, listener);
    } finally {
      files.forEach(CampaignFile::close);
    }
  }

  private static List<Path> paths(List<Path> places) {
    List<Path> paths = new ArrayList<>();
    for (Path place : places) {
      List<Path> found = Files.isRegularFile(place) ? List.of(place) : CampaignFile.in(place);
      if (found.isEmpty()) {
        throw new BadInputException(
            place + ": there is no " + CampaignFile.ENDING + " file; give a shard's --out folder");
      }
      paths.addAll(found);
    }
    if (paths.isEmpty()) {
      throw new BadInputException("there is nothing to merge");
    }
    return paths;
  }

  private static void requireOneWholeCampaign(List<CampaignFile> files) {
    CampaignFile first = files.get(0);
    int shards = first.header.shard().of();
    for (CampaignFile file : files) {
      String difference = difference(first.header, file.header);
      if (difference != null) {
        throw new BadInputException(
            first.path() + " and " + file.path() + " are not of one campaign: " + difference);
      } else if (!CampaignFile.isFinished(file.path())) {
        throw new BadInputException(
            file.path() + ": this shard has not finished; run its command again to resume it");
      }
    }
    for (int i = 0; i < Math.max(shards, files.size()); i++) {
      int number = i < files.size() ? files.get(i).header.shard().number() : Integer.MAX_VALUE;
      if (number <= i) {
        throw new BadInputException(
            files.get(i).path() + ": shard " + files.get(i).header.shard() + " is given twice");
      } else if (number > i + 1) {
        throw new BadInputException("shard " + (i + 1) + "/" + shards + " is missing");
      }
    }
  }

  private static @Nullable String difference(CampaignFile.Header a, CampaignFile.Header b) {
    Map<String, Function<CampaignFile.Header, ?>> parts = new LinkedHashMap<>();
    parts.put("system", header -> header.terms().system());
    parts.put("parameters", header -> header.terms().parameters());
    parts.put("seed", header -> header.terms().seed());
    parts.put("limit on runs", header -> header.terms().runs());
    parts.put("choice to keep going", header -> header.terms().keepsGoing());
    parts.put("choice to shrink", CampaignFile.Header::shrinks);
    parts.put("number of shards", header -> header.shard().of());
    parts.put("fingerprint of the code", CampaignFile.Header::code);
    for (var part : parts.entrySet()) {
      Object one = part.getValue().apply(a);
      Object other = part.getValue().apply(b);
      if (!Objects.equals(one, other)) {
        return "they differ in the " + part.getKey() + ", " + one + " and " + other;
      }
    }
    return null;
  }

  private static Result merge(
      List<CampaignFile> files, Function<String, Subject> systems, Campaign.Listener listener) {
    CampaignFile.Header header = files.get(0).header;
    CampaignSpec.Terms terms = header.terms();
    Subject subject = systems.apply(terms.system());
    CampaignTotals totals = new CampaignTotals(terms.keepsGoing());
    List<ShardReader> lanes = files.stream().map(ShardReader::new).toList();
    boolean more = true;
    while (more) {
      more = false;
      for (ShardReader lane : lanes) {
        BlockResult blockResult = lane.next();
        if (blockResult != null) {
          totals.add(blockResult);
          more = true;
        }
      }
    }
    if (!totals.causes().isEmpty()
        && !header.code().equals(CodeFingerprint.of(subject.with(terms.parameters())))) {
      listener.remarks().accept("the shards ran other code than this; failures may not repeat");
    }
    double seconds = lanes.stream().mapToDouble(lane -> lane.seconds).max().orElse(0);
    return ErrorResults.catching(
        subject,
        () -> {
          CampaignSpec spec = terms.spec(name -> subject.definition());
          boolean apart = terms.keepsGoing() || spec.needsOwnJvm();
          try (Worker worker =
              apart ? new JvmWorker(spec, 1) : new ThreadWorker(spec, new AuditSampler())) {
            return new CampaignSummary(spec, totals, true, seconds, listener)
                .result(worker, header.shrinks());
          }
        });
  }
}
