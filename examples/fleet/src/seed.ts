// The fleet's data. All of it is invented.

export interface Depot {
  id: number;
  name: string;
  city: string;
}

export interface Vehicle {
  id: number;
  plate: string;
  model: string;
  depot_id: number;
  status: string;
  mileage: number;
  [field: string]: unknown;
}

export interface Repair {
  id: number;
  title: string;
  vehicle_id: number;
  stage: string;
  cost: number;
  [field: string]: unknown;
}

export const STATUSES = ["active", "in shop", "retired"] as const;
export const STAGES = ["reported", "quoted", "under way", "done"] as const;

const MODELS = ["Courier 300", "Hauler XL", "Metro Van", "Ridge Pickup", "Volt Cargo"];
const CITIES = ["Leeds", "Bristol", "Dundee", "Cardiff", "Norwich", "Exeter", "Derby", "Perth"];
const PARTS = [
  "Brakes",
  "Clutch",
  "Battery",
  "Tyres",
  "Exhaust",
  "Mirror",
  "Gearbox",
  "Radiator",
  "Wipers",
  "Starter",
];
const FAULTS = ["worn", "noisy", "leaking", "cracked", "failing"];

const pick = <T>(list: readonly T[], at: number): T => list[at % list.length] as T;
const prose = (about: string, sentences: number): string =>
  Array.from({ length: sentences }, (_, at) => `Entry ${at + 1}: ${about} was inspected and logged.`).join(
    " ",
  );
const photo = (id: number): string => {
  const spokes = Array.from({ length: 60 }, (_, at) => `<path d="M16 16l${at - 30} 30" stroke="#fff2"/>`);
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 32 32"><rect width="32" height="32" fill="hsl(${id * 47} 45% 55%)"/>${spokes.join("")}</svg>`;
  return `data:image/svg+xml;base64,${btoa(svg)}`;
};

const depots: Depot[] = CITIES.map((city, at) => ({ id: at + 1, name: `${city} depot`, city }));

const vehicles: Vehicle[] = Array.from({ length: 60 }, (_, at) => ({
  id: at + 1,
  photo: photo(at),
  plate: `FL${101 + at}`,
  model: pick(MODELS, at),
  depot_id: ((at * 3) % depots.length) + 1,
  status: at % 11 === 10 ? "retired" : at % 7 === 3 ? "in shop" : "active",
  mileage: 12_000 + ((at * 7_919) % 90_000),
  year: 2018 + (at % 8),
  vin: `VF1${(48_271 * (at + 7)).toString(36).toUpperCase().padStart(14, "0")}`,
  colour: pick(["white", "silver", "navy"], at),
  fuel: at % 5 === 4 ? "electric" : "diesel",
  payload_kg: 900 + (at % 6) * 150,
  seats: 2 + (at % 2),
  purchased_on: `20${18 + (at % 8)}-0${1 + (at % 9)}-15`,
  purchase_price: 21_000 + (at % 9) * 1_250,
  insurer: pick(["Northgate Mutual", "Harbour Assurance"], at),
  policy_number: `POL-${77_000 + at * 13}`,
  keeper_email: `keeper${at + 1}@fleet.test`,
  telematics_token: `tt_${(982_451_653 * (at + 1)).toString(36)}`,
  dimensions: { length_mm: 4_900 + (at % 4) * 300, width_mm: 2_020, height_mm: 1_970 + (at % 3) * 250 },
  equipment: ["tow bar", "roof rack", "tail lift"].slice(0, 1 + (at % 3)),
  service_log: prose(`unit ${at + 1}`, 12),
  remarks: "",
}));

const repairs: Repair[] = Array.from({ length: 50 }, (_, at) => ({
  id: at + 1,
  title: `${pick(PARTS, at)} ${pick(FAULTS, Math.floor(at / PARTS.length))}`,
  vehicle_id: ((at * 7) % vehicles.length) + 1,
  stage: pick(STAGES, at),
  cost: 80 + ((at * 137) % 900),
  reported_on: `2026-1${at % 3}-${10 + (at % 18)}`,
  garage_reference: `GR-${5_000 + at * 17}`,
  description: prose(`job ${at + 1}`, 10),
}));

export const seed = { depots, vehicles, repairs };
