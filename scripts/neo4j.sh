#!/usr/bin/env bash
# Runs Neo4j Community on loopback, with authentication on. Needs Java 17 or 21, and Maven.
#
#   scripts/neo4j.sh start   downloads it if need be, starts it, and prints the variables to set
#   scripts/neo4j.sh env     prints those variables again
#   scripts/neo4j.sh stop
#
# INTEL_NEO4J_HOME (data and settings) and INTEL_NEO4J_PORT choose another server than the usual.
# The server is under the GPL: it is only run from a cache folder, and is no part of this project.
set -euo pipefail

version=5.26.30
cache=${XDG_CACHE_HOME:-$HOME/.cache}/intel-query/neo4j-$version
libraries=${INTEL_NEO4J_LIBRARIES:-$cache/lib}
home=${INTEL_NEO4J_HOME:-$cache/home}
port=${INTEL_NEO4J_PORT:-17687}

fail() {
    echo "neo4j.sh: $1" >&2
    exit 1
}

# The server's process id, if it is running. A number left from before a reboot doesn't count.
server_pid() {
    local pid
    pid=$(cat "$home/pid" 2>/dev/null) || return 1
    ps -ww -o args= -p "$pid" | grep -qF -- "--home-dir=$home " && echo "$pid"
}

download() {
    command -v mvn >/dev/null || fail "Maven is needed to download the server; install it first"
    mkdir -p "$cache"
    cat >"$cache/pom.xml" <<POM
<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>local</groupId><artifactId>server</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>$version</version>
    </dependency>
  </dependencies>
</project>
POM
    mvn -B -q -f "$cache/pom.xml" dependency:copy-dependencies -DincludeScope=runtime \
        -DoutputDirectory="$libraries.partial" >&2
    mv "$libraries.partial" "$libraries"
}

configure() {
    mkdir -p "$home/conf" "$home/logs"
    cat >"$home/conf/neo4j.conf" <<CONF
server.default_listen_address=127.0.0.1
server.bolt.listen_address=127.0.0.1:$port
server.bolt.advertised_address=127.0.0.1:$port
server.http.enabled=false
server.https.enabled=false
server.bolt.telemetry.enabled=false
server.memory.pagecache.size=512m
dbms.security.auth_enabled=true
dbms.security.allow_csv_import_from_file_urls=false
dbms.usage_report.enabled=false
db.tx_log.preallocate=false
CONF
    if [ -f "$home/certificates/bolt/private.key" ]; then
        cat >>"$home/conf/neo4j.conf" <<CONF
server.bolt.tls_level=OPTIONAL
dbms.ssl.policy.bolt.enabled=true
dbms.ssl.policy.bolt.base_directory=certificates/bolt
dbms.ssl.policy.bolt.client_auth=NONE
CONF
    fi
    [ ! -f "$home/extra.conf" ] || cat "$home/extra.conf" >>"$home/conf/neo4j.conf"
    if [ ! -f "$home/password" ]; then
        (umask 077 && od -An -N12 -tx1 /dev/urandom | tr -d ' \n' >"$home/password.new")
        NEO4J_HOME=$home NEO4J_CONF=$home/conf java -cp "$libraries/*" org.neo4j.cli.AdminTool \
            dbms set-initial-password "$(cat "$home/password.new")" >"$home/logs/admin.log"
        mv "$home/password.new" "$home/password"
    fi
}

start() {
    command -v java >/dev/null || fail "Java 17 or 21 is needed; install it first"
    [ -d "$libraries" ] || download
    configure
    rm -f "$home/logs/neo4j.log"
    nohup java -Xmx1g -cp "$libraries/*" org.neo4j.server.CommunityEntryPoint \
        --home-dir="$home" --config-dir="$home/conf" </dev/null >"$home/logs/console.log" 2>&1 &
    echo $! >"$home/pid"
    for _ in $(seq 900); do
        grep -qs 'Started\.$' "$home/logs/neo4j.log" && return
        kill -0 $! 2>/dev/null || break
        sleep 0.2
    done
    fail "the server did not start; see $home/logs"
}

stop() {
    local pid
    pid=$(server_pid) || return 0
    kill "$pid"
    for _ in $(seq 300); do
        server_pid >/dev/null || return 0
        sleep 0.2
    done
    fail "the server (process $pid) is still stopping"
}

print_variables() {
    [ -f "$home/password" ] || fail "the server has never been started"
    echo "export NEO4J_URI=bolt://127.0.0.1:$port NEO4J_USER=neo4j"
    echo "export NEO4J_PASSWORD=$(cat "$home/password")"
}

case ${1:-} in
    start)
        server_pid >/dev/null || start
        print_variables
        ;;
    env) print_variables ;;
    stop) stop ;;
    *) fail "usage: neo4j.sh start|env|stop" ;;
esac
