package dev.orrery.cases.kafka;

import static java.time.Duration.ofSeconds;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;

/**
 * Copies one topic to another, a transaction for each batch. It commits its offsets in that
 * transaction, or if it is careless leaves them to the consumer's automatic commit.
 */
public final class Copier {
  private static final int MILLIS_BETWEEN_BATCHES = 2_000;

  private Copier() {}

  /** Copies for ever, and starts again with new clients after an error. */
  public static void run(String servers, boolean careless) throws InterruptedException {
    Map<String, String> member =
        Map.of(
            "group.id", "copiers",
            "group.instance.id", "copier",
            // A request to join is given this long. If its broker loses power, nothing else ends
            // it.
            "max.poll.interval.ms", "20000",
            "enable.auto.commit", Boolean.toString(careless));
    while (true) {
      var producer = Clients.producer(servers, Map.of("transactional.id", "copier"));
      var consumer = Clients.consumer(servers, member);
      try {
        producer.initTransactions();
        consumer.subscribe(List.of(Clients.IN));
        while (true) {
          copyBatch(consumer, producer, careless);
        }
      } catch (KafkaException e) {
        System.out.println("starting again after " + e);
        producer.close(Duration.ZERO);
        consumer.close(CloseOptions.timeout(Duration.ZERO));
      }
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // the commit fails if a send has
  private static void copyBatch(
      KafkaConsumer<String, String> consumer,
      KafkaProducer<String, String> producer,
      boolean careless)
      throws InterruptedException {
    ConsumerRecords<String, String> records = consumer.poll(ofSeconds(5));
    if (records.isEmpty()) {
      return;
    }
    producer.beginTransaction();
    for (ConsumerRecord<String, String> record : records) {
      producer.send(new ProducerRecord<>(Clients.OUT, record.partition(), null, record.value()));
    }
    if (!careless) {
      producer.sendOffsetsToTransaction(records.nextOffsets(), consumer.groupMetadata());
    }
    producer.commitTransaction();
    Thread.sleep(MILLIS_BETWEEN_BATCHES);
  }
}
