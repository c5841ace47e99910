RETURN EXISTS { (:DaemonMade {id: $id})--() } AS linked
