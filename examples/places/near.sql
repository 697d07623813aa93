-- Within 500 m of any point, by the haversine formula.
EXISTS (
  SELECT 1 FROM points p
  WHERE 2 * 6371000 * asin(sqrt(
          pow(sin(radians(p.latitude - data.latitude) / 2), 2)
          + cos(radians(p.latitude)) * cos(radians(data.latitude))
            * pow(sin(radians(p.longitude - data.longitude) / 2), 2))) <= 500)
