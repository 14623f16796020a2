package dev.orrery.formats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.orrery.BadInputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Files that users have must stay readable. Never change a sample: add one for the new version. */
class SamplesTest {
  @TempDir Path folder;

  static Stream<Sample> texts() {
    return Samples.ALL.stream().filter(sample -> !sample.name().matches("wire/.*|v1/frame"));
  }

  static Stream<Sample> ownTexts() {
    return texts().filter(sample -> !sample.name().startsWith("foreign/"));
  }

  @ParameterizedTest
  @FieldSource("dev.orrery.formats.Samples#ALL")
  void meansWhatItMeantWhenItWasWritten(Sample sample) {
    assertThat(sample.reader().apply(sample.folder())).isEqualTo(sample.meaning());
  }

  @ParameterizedTest
  @MethodSource("texts")
  void meansTheSameAfterAWindowsEditor(Sample sample) throws IOException {
    SortedMap<String, String> files = sample.files();
    files.replaceAll((_, text) -> "\u00ef\u00bb\u00bf" + text.replace("\n", "\r\n") + "\r\n");
    assertThat(sample.read(sample.seal().apply(files), folder)).isEqualTo(sample.meaning());
  }

  @ParameterizedTest
  @MethodSource("ownTexts")
  void aLaterVersionIsRefusedAsSuch(Sample sample) throws IOException {
    SortedMap<String, String> files = sample.files();
    files.replaceAll((_, text) -> text.replaceAll("(\"version\" ?: ?)1\\b", "$199"));
    assertThatThrownBy(() -> sample.read(sample.seal().apply(files), folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("version");
  }

  @Test
  void aCampaignWithNullForAMapIsRefused() throws IOException {
    Sample shards = named("v1/shards");
    SortedMap<String, String> files = shards.files();
    files.replaceAll((_, text) -> text.replace("\"gaveUp\":{}", "\"gaveUp\":null"));
    assertThatThrownBy(() -> shards.read(files, folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("damaged");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "value":"10" | "value":null        | 'interleaving.value'
          "length":93  | "length":2147483647 | 'length'
          """,
      quoteCharacter = '`')
  void aDamagedTraceOfHostsIsRefusedByTheField(String part, String damaged, String field)
      throws IOException {
    Sample traces = named("v1/traces-with-schedules");
    SortedMap<String, String> files = traces.files();
    files.replaceAll((_, text) -> text.replace(part, damaged));
    assertThatThrownBy(() -> traces.read(files, folder))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining(field);
  }

  private static Sample named(String name) {
    return Samples.ALL.stream()
        .filter(sample -> sample.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Test
  void everyStoredSampleIsRead() throws IOException {
    try (Stream<Path> folders = Files.find(Sample.ROOT, 2, (path, _) -> path.getNameCount() == 3)) {
      assertThat(folders)
          .containsExactlyInAnyOrderElementsOf(Samples.ALL.stream().map(Sample::folder).toList());
    }
  }
}
