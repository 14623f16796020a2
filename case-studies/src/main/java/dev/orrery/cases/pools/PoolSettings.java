package dev.orrery.cases.pools;

import static java.time.Duration.ofSeconds;

import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.orrery.systems.JdbcLogin;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration.ConnectionValidator;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import java.sql.SQLException;
import java.time.Duration;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/**
 * The same pool in each library: a few connections, which are validated when they are borrowed, and
 * retired when they are idle or old. Each has a class of its own, since a host has only one's jars.
 */
final class PoolSettings {
  static final int SIZE = 3;
  private static final Duration WAIT = ofSeconds(1);
  private static final Duration IDLE = ofSeconds(1);
  private static final Duration LIFE = ofSeconds(4);
  private static final String DRIVER = "org.h2.Driver";

  private PoolSettings() {}

  static DataSource open(String library, JdbcLogin login) throws Exception {
    return switch (library) {
      case "hikari" -> Hikari.open(login);
      case "agroal" -> Agroal.open(login);
      case "tomcat" -> Tomcat.open(login);
      case "c3p0" -> C3p0.open(login);
      default -> Dbcp.open(login);
    };
  }

  /** It takes no idle time or life as short as the others'. */
  private static final class Hikari {
    static DataSource open(JdbcLogin login) {
      HikariDataSource pool = new HikariDataSource();
      pool.setJdbcUrl(login.url());
      pool.setUsername(login.username());
      pool.setMaximumPoolSize(SIZE);
      pool.setMinimumIdle(1);
      pool.setConnectionTimeout(WAIT.toMillis());
      pool.setValidationTimeout(WAIT.toMillis());
      // A pool whose first connection breaks as it asks for the level never gives out another.
      pool.setTransactionIsolation("TRANSACTION_READ_COMMITTED");
      pool.setInitializationFailTimeout(-1);
      return pool;
    }
  }

  private static final class Agroal {
    static DataSource open(JdbcLogin login) throws SQLException {
      var settings = new AgroalDataSourceConfigurationSupplier();
      settings
          .connectionPoolConfiguration()
          .maxSize(SIZE)
          .minSize(1)
          .acquisitionTimeout(WAIT)
          .reapTimeout(IDLE)
          .maxLifetime(LIFE)
          .validationTimeout(IDLE)
          .validateOnBorrow(true)
          .connectionValidator(ConnectionValidator.defaultValidator())
          .connectionFactoryConfiguration()
          .jdbcUrl(login.url())
          .principal(new NamePrincipal(login.username()));
      return AgroalDataSource.from(settings);
    }
  }

  private static final class Tomcat {
    static DataSource open(JdbcLogin login) {
      var pool = new org.apache.tomcat.jdbc.pool.DataSource();
      pool.setDriverClassName(DRIVER);
      pool.setUrl(login.url());
      pool.setUsername(login.username());
      pool.setPassword(login.password());
      pool.setMaxActive(SIZE);
      pool.setMaxIdle(SIZE);
      pool.setMinIdle(1);
      pool.setInitialSize(1);
      pool.setMaxWait((int) WAIT.toMillis());
      pool.setTimeBetweenEvictionRunsMillis((int) IDLE.toMillis());
      pool.setMinEvictableIdleTimeMillis((int) IDLE.toMillis());
      pool.setMaxAge(LIFE.toMillis());
      pool.setTestOnBorrow(true);
      pool.setTestWhileIdle(true);
      return pool;
    }
  }

  private static final class C3p0 {
    static DataSource open(JdbcLogin login) {
      ComboPooledDataSource pool = new ComboPooledDataSource();
      pool.setJdbcUrl(login.url());
      pool.setUser(login.username());
      pool.setPassword(login.password());
      pool.setMaxPoolSize(SIZE);
      pool.setMinPoolSize(1);
      pool.setInitialPoolSize(1);
      pool.setCheckoutTimeout((int) WAIT.toMillis());
      pool.setMaxIdleTime((int) IDLE.toSeconds());
      pool.setMaxConnectionAge((int) LIFE.toSeconds());
      pool.setIdleConnectionTestPeriod((int) IDLE.toSeconds());
      pool.setTestConnectionOnCheckout(true);
      return pool;
    }
  }

  private static final class Dbcp {
    static DataSource open(JdbcLogin login) {
      BasicDataSource pool = new BasicDataSource();
      pool.setUrl(login.url());
      pool.setUsername(login.username());
      pool.setMaxTotal(SIZE);
      pool.setMinIdle(1);
      pool.setMaxWait(WAIT);
      pool.setDurationBetweenEvictionRuns(IDLE);
      pool.setMinEvictableIdle(IDLE);
      pool.setMaxConn(LIFE);
      pool.setTestWhileIdle(true);
      return pool;
    }
  }
}
