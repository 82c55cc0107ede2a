<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>culvert</groupId>
    <artifactId>culvert-parent</artifactId>
    <version>${revision}</version>
    <relativePath>../../bindings/java</relativePath>
  </parent>
  <artifactId>culvert-spark-sample</artifactId>

  <dependencies>
    <dependency>
      <groupId>culvert</groupId>
      <artifactId>culvert</artifactId>
      <version>${revision}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-core_2.13</artifactId>
      <version>4.1.2</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifest>
              <mainClass>culvert.samples.spark.Jobs</mainClass>
            </manifest>
          </archive>
        </configuration>
      </plugin>
      <!-- The test's cluster runs on these jars. -->
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>default</id>
            <configuration>
              <outputDirectory>${culvert.build}/spark/jars</outputDirectory>
              <prependGroupId>true</prependGroupId>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
