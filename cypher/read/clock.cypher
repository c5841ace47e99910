RETURN timestamp() AS milliseconds
