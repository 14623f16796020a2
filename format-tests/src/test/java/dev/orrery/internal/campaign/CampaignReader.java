package dev.orrery.internal.campaign;

import java.nio.file.Path;

/** Reads a campaign's file without the shrinking that a merge goes on to. */
public final class CampaignReader {
  private CampaignReader() {}

  public static String read(Path path) {
    try (CampaignFile file = new CampaignFile(path)) {
      long runs = 0;
      long causes = 0;
      for (CampaignFile.Line line = file.next(); line != null; line = file.next()) {
        runs += line.blockResult().runs();
        causes += line.blockResult().causes().size();
      }
      return "%s: %d runs, %d causes".formatted(file.header.terms().system(), runs, causes);
    }
  }
}
