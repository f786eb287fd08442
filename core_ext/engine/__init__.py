"""What any grid game needs: land, entities, time, change records and views."""
